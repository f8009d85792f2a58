#include "fedq/io/process.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <memory>

#include "fedq/core/error.hpp"
#include "io/spawn.hpp"

extern char** environ;  // NOLINT(*-redundant-declaration): macOS does not declare it

namespace fedq::io {
namespace {

class ScratchFile {
 public:
  explicit ScratchFile(const std::string& text = "") {
    if (!file_ || std::fwrite(text.data(), 1, text.size(), file_.get()) != text.size() ||
        std::fseek(file_.get(), 0, SEEK_SET) != 0) {
      refuse("a temporary file cannot be written: {}", std::strerror(errno));
    }
  }

  [[nodiscard]] int descriptor() const { return fileno(file_.get()); }

  [[nodiscard]] std::string text() const {
    std::string text(lseek(descriptor(), 0, SEEK_END), '\0');
    text.resize(std::max<ssize_t>(0, pread(descriptor(), text.data(), text.size(), 0)));
    return text;
  }

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{std::tmpfile(), std::fclose};
};

/// The words, then any others up to a null, and a null.
std::vector<char*> pointers_to(std::vector<std::string>& words, char** others = nullptr) {
  std::vector<char*> pointers;
  pointers.reserve(words.size());
  for (std::string& word : words) pointers.push_back(word.data());
  for (; others != nullptr && *others != nullptr; ++others) pointers.push_back(*others);
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

pid_t spawn(std::vector<std::string> command, const std::array<int, 3>& streams, Group group,
            std::vector<std::string> environment) {
  if (command.empty()) refuse("the command is empty");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream = 0; stream < 3; ++stream) posix_spawn_file_actions_adddup2(&actions, streams.at(stream), stream);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  if (group == Group::own) sigaddset(&signals, SIGPIPE);  // so that it ends if we are killed outright
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(
      &attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | (group == Group::own ? POSIX_SPAWN_SETPGROUP : 0));
  pid_t child = 0;
  const int error = posix_spawnp(&child, command.front().c_str(), &actions, &attributes, pointers_to(command).data(),
                                 pointers_to(environment, environ).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) refuse("{} cannot be run: {}", command.front(), std::strerror(error));
  return child;
}

Finished run_program(std::vector<std::string> command, const std::string& input, std::vector<std::string> environment) {
  const std::array<ScratchFile, 3> streams{ScratchFile(input), ScratchFile(), ScratchFile()};
  const pid_t child =
      spawn(std::move(command), {streams[0].descriptor(), streams[1].descriptor(), streams[2].descriptor()},
            Group::ours, std::move(environment));
  int status = 1;
  waitpid(child, &status, 0);
  return {status == 0, streams[1].text(), streams[2].text()};
}

}  // namespace fedq::io
