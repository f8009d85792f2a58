#pragma once

#include <istream>
#include <memory>

#include "fedq/trace/record.hpp"

namespace fedq::trace {

/// Reads fedq-trace/1 a line at a time, in memory that does not grow with the number of lines.
class Reader {
 public:
  /// Reads the first line. Messages call the stream `name`.
  Reader(std::istream& stream, std::string name);
  /// Opens a file, or standard input for "-".
  explicit Reader(const std::string& path);
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader();

  [[nodiscard]] const Header& header() const;
  [[nodiscard]] const std::string& name() const;
  /// What was adjusted in the model.
  [[nodiscard]] const std::vector<std::string>& notes() const;

  /// By default a bare decimal in a table is enclosed between two doubles, which is far quicker than keeping it exact.
  void keep_decimals_exact();

  /// False at the end of the trace. Use the overload that fits the header.
  bool next(Round& round);
  bool next(Epoch<Real>& epoch);

 private:
  class Lines;
  std::unique_ptr<Lines> lines_;
};

}  // namespace fedq::trace
