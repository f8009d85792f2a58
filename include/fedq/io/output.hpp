#pragma once

#include <cstdio>
#include <filesystem>
#include <list>
#include <string>
#include <vector>

namespace fedq::io {

/// Refuses if standard output cannot be written.
void print(std::string_view text);
void flush_standard_output();

/// Makes the folder if it is missing, and refuses one that cannot be written.
void require_folder(const std::filesystem::path& folder);

/// Makes a signal or a lack of memory remove half-written files, and a closed pipe or a full quota a failed write.
void guard_output_files();

/// A file that takes its name only once it is whole, so that an interrupt or a full disk leaves an earlier one as it
/// was. A device, a pipe, or "-" for standard output is written directly.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view text);

 private:
  friend class Outputs;
  void close();
  void publish();
  [[noreturn]] void fail() const;

  std::filesystem::path name_;
  std::filesystem::path target_;
  std::string partial_;
  std::FILE* file_ = nullptr;
};

/// The files of one command. None takes its name until all are whole.
class Outputs {
 public:
  /// `inputs` are the files that the command reads, with "-" for standard input.
  explicit Outputs(const std::vector<std::string>& inputs = {});

  /// Refuses a file that the command also reads or writes.
  OutputFile& open(const std::filesystem::path& path);
  /// Makes the folder if it is missing.
  OutputFile& open_in(const std::filesystem::path& folder, const std::string& name);

  /// Whether one of the files is standard output, under any name.
  [[nodiscard]] bool prints() const;

  void commit();

 private:
  std::vector<std::filesystem::path> in_use_;
  bool reads_standard_input_ = false;
  std::list<OutputFile> files_;
};

}  // namespace fedq::io
