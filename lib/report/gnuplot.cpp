#include "fedq/report/gnuplot.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <memory>
#include <vector>

#include "fedq/core/error.hpp"

extern char** environ;  // NOLINT(*-redundant-declaration): macOS does not declare it

namespace fedq::figures {
namespace {

class ScratchFile {
 public:
  explicit ScratchFile(const std::string& text = "") {
    if (!file_ || std::fwrite(text.data(), 1, text.size(), file_.get()) != text.size() ||
        std::fseek(file_.get(), 0, SEEK_SET) != 0) {
      refuse("a temporary file for gnuplot cannot be written: {}", std::strerror(errno));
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

}  // namespace

std::string run_gnuplot(const std::string& script) {
  const std::array<ScratchFile, 3> streams{ScratchFile(script), ScratchFile(), ScratchFile()};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream = 0; stream < 3; ++stream)
    posix_spawn_file_actions_adddup2(&actions, streams.at(stream).descriptor(), stream);
  std::string program = "gnuplot";
  std::string option = "--default-settings";
  const std::array<char*, 3> arguments{program.data(), option.data(), nullptr};
  pid_t child = 0;
  // From 1.18 on, cairo compresses a PDF's date unless it is told this, and the date could then not be blanked.
  std::string uncompressed = "CAIRO_DEBUG_PDF=1";
  std::vector<char*> environment{uncompressed.data()};
  for (char** entry = environ; *entry != nullptr; ++entry) environment.push_back(*entry);
  environment.push_back(nullptr);
  const int error = posix_spawnp(&child, program.c_str(), &actions, nullptr, arguments.data(), environment.data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0)
    refuse("gnuplot, which draws the figures, cannot be run: {}; on Debian it is in gnuplot-nox", std::strerror(error));
  int status = 1;
  waitpid(child, &status, 0);
  std::string drawing = streams[1].text();
  // gnuplot does not notice a full disk, so the end of the drawing is checked.
  const std::string_view end =
      std::string_view(drawing).substr(drawing.size() - std::min<std::size_t>(drawing.size(), 16));
  if (status != 0 || (end.find("</svg>") == std::string_view::npos && end.find("%%EOF") == std::string_view::npos)) {
    refuse("gnuplot failed to draw a figure: {}", streams[2].text());
  }
  return drawing;
}

}  // namespace fedq::figures
