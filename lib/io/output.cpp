#include "fedq/io/output.hpp"

#include <gmp.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <iostream>

#include "fedq/core/error.hpp"
#include "fedq/io/child.hpp"

// FLINT defines `ulong` and `slong` as macros, so it comes last.
#include <flint/flint.h>

namespace fedq::io {
namespace {

namespace fs = std::filesystem;

std::array<std::atomic<const char*>, 512>
    partial_files;  // NOLINT(*-non-const-global-variables): for the signal handler

void swap_partial_file(const char* from, const char* to) {
  for (auto& slot : partial_files) {
    if (const char* expected = from; slot.compare_exchange_strong(expected, to)) return;
  }
}

void leave_nothing_behind() {
  stop_children();
  for (const auto& slot : partial_files) {
    if (const char* name = slot) unlink(name);
  }
}

extern "C" void stop_on_signal(int signal) {
  leave_nothing_behind();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

/// GMP and FLINT cannot survive a failed allocation, and would abort.
void* stop_if_null(void* memory) {
  if (memory != nullptr) return memory;
  leave_nothing_behind();
  std::fputs("fedq: out of memory\n", stderr);
  std::_Exit(2);
}

/// Whether the path names the file or pipe that a standard stream is. A terminal or /dev/null is not counted.
bool is_stream(const fs::path& path, int descriptor) {
  struct stat named{};
  struct stat opened{};
  return stat(path.c_str(), &named) == 0 && fstat(descriptor, &opened) == 0 && !S_ISCHR(named.st_mode) &&
         named.st_dev == opened.st_dev && named.st_ino == opened.st_ino;
}

void require_standard_output() {
  if (!std::cout) refuse("standard output cannot be written: {}", std::strerror(errno));
}

}  // namespace

void print(std::string_view text) {
  std::cout << text;
  require_standard_output();
}

void flush_standard_output() {
  std::cout.flush();
  require_standard_output();
}

void require_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) refuse("{}: the folder cannot be made: {}", folder.string(), error.message());
  if (access(folder.c_str(), W_OK) != 0) refuse("{}: cannot be written: {}", folder.string(), std::strerror(errno));
}

void guard_output_files() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    if (std::signal(signal, stop_on_signal) == SIG_IGN) std::signal(signal, SIG_IGN);  // as under nohup
  }
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
  // NOLINTBEGIN(*-no-malloc): both libraries free these with free
  const auto allocate = [](std::size_t size) { return stop_if_null(std::malloc(size)); };
  mp_set_memory_functions(
      allocate, [](void* old, std::size_t, std::size_t size) { return stop_if_null(std::realloc(old, size)); },
      nullptr);
  __flint_set_memory_functions(
      allocate, [](std::size_t count, std::size_t size) { return stop_if_null(std::calloc(count, size)); },
      [](void* old, std::size_t size) { return stop_if_null(std::realloc(old, size)); },
      [](void* memory) { std::free(memory); });
  // NOLINTEND(*-no-malloc)
}

OutputFile::OutputFile(const fs::path& path) : name_(path) {
  if (path == "-") return;
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  if (is_stream(path, STDERR_FILENO)) {
    file_ = fdopen(dup(STDERR_FILENO), "w");  // one position for this file and for our messages
  } else if (fs::exists(status) &&
             (!fs::is_regular_file(status) || fs::equivalent(path.parent_path(), "/dev/fd", ignored))) {
    file_ = std::fopen(path.c_str(), "a");
  } else if (!fs::exists(status) || access(path.c_str(), W_OK) == 0) {
    target_ = fs::weakly_canonical(fs::absolute(path, ignored), ignored);  // a link is followed, not replaced
    partial_ = target_.parent_path() / fmt::format(".fedq-{}-{:x}.partial", getpid(), fs::hash_value(target_));
    swap_partial_file(nullptr, partial_.c_str());
    file_ = std::fopen(partial_.c_str(), "wx");
    if (file_ == nullptr) swap_partial_file(partial_.c_str(), nullptr);
    if (file_ != nullptr && fs::exists(status)) fs::permissions(partial_, status.permissions(), ignored);
  }
  if (file_ == nullptr) fail();
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) std::fclose(file_);
  if (partial_.empty()) return;
  unlink(partial_.c_str());
  swap_partial_file(partial_.c_str(), nullptr);
}

void OutputFile::fail() const { refuse("{}: cannot be written: {}", name_.string(), std::strerror(errno)); }

void OutputFile::write(std::string_view text) {
  if (file_ == nullptr) return print(text);
  if (std::fwrite(text.data(), 1, text.size(), file_) != text.size()) fail();
}

void OutputFile::close() {
  if (file_ == nullptr) return;
  if (std::fflush(file_) != 0 || (!partial_.empty() && fsync(fileno(file_)) != 0)) fail();
  if (std::fclose(std::exchange(file_, nullptr)) != 0) fail();
}

void OutputFile::publish() {
  if (!partial_.empty() && std::rename(partial_.c_str(), target_.c_str()) != 0) fail();
}

Outputs::Outputs(const std::vector<std::string>& inputs) {
  std::error_code ignored;
  for (const std::string& input : inputs) {
    if (fs::is_regular_file(input, ignored)) in_use_.push_back(fs::canonical(input, ignored));
    reads_standard_input_ |= input == "-" || is_stream(input, STDIN_FILENO);
  }
}

OutputFile& Outputs::open(const fs::path& path) {
  if (path.empty()) refuse("the name of an output file is empty");
  std::error_code ignored;
  const bool is_printed = path == "-" || is_stream(path, STDOUT_FILENO);
  const fs::path full = is_printed ? "-" : fs::weakly_canonical(fs::absolute(path, ignored), ignored);
  if ((std::ranges::count(in_use_, full) > 0 && !fs::is_character_file(full, ignored)) ||
      (reads_standard_input_ && is_stream(path, STDIN_FILENO))) {
    refuse("{}: this command already reads or writes that file", path.string());
  }
  in_use_.push_back(full);
  return files_.emplace_back(is_printed ? "-" : path);
}

bool Outputs::prints() const { return std::ranges::count(in_use_, "-") > 0; }

OutputFile& Outputs::open_in(const fs::path& folder, const std::string& name) {
  require_folder(folder);
  return open(folder / name);
}

void Outputs::commit() {
  for (OutputFile& file : files_) file.close();
  for (OutputFile& file : files_) file.publish();
}

}  // namespace fedq::io
