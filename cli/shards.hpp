#pragma once

#include "arguments.hpp"

namespace fedq::cli {

using request::Shard;

std::optional<Shard> read_shard_option(const Arguments& arguments);

/// What all shards of one run have in common.
struct Whole {
  Whole() = default;
  /// Reads the model, if there is one, which can then be compared with that of the other shards.
  Whole(Arguments given, const std::optional<std::string>& source);

  [[nodiscard]] request::Request request(Progress progress = {}) const;

  Arguments arguments;
  std::optional<LoadedMdp> model;
};

/// A shard is a first line, the lines of its results, and a last line with their checksum.
class ShardWriter {
 public:
  ShardWriter(const Whole& whole, Shard shard);
  void write(const std::string& line);
  void finish() const;

 private:
  std::uint32_t checksum_ = 0;
};

/// All the shards of one run. Refuses a set with one missing, repeated, damaged or from another run.
class ShardSet {
 public:
  explicit ShardSet(const std::vector<std::string>& files);

  /// The result lines, shard by shard.
  void for_each_line(const std::function<void(const std::string&)>& take) const;

  Whole whole;

 private:
  std::map<int, std::string> files_;
};

bool merge_check(const ShardSet& shards, const Arguments& merge);
bool merge_simulation(const ShardSet& shards, const Arguments& merge);

}  // namespace fedq::cli
