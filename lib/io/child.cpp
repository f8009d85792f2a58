#include "fedq/io/child.hpp"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "fedq/core/error.hpp"
#include "fedq/core/progress.hpp"
#include "io/process_group.hpp"

namespace fedq::io {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t kept_error_bytes = 2000;
constexpr std::size_t shown_line_bytes = 400;
constexpr std::chrono::seconds time_to_exit{2};

class Descriptor {
 public:
  Descriptor() = default;
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(); }

  void close() {
    if (number >= 0) ::close(std::exchange(number, -1));
  }

  int number = -1;
};

/// No other program inherits its ends.
struct Pipe {
  Pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) refuse("a pipe cannot be made: {}", std::strerror(errno));
    source.number = ends[0];
    sink.number = ends[1];
  }

  Descriptor source;
  Descriptor sink;
};

/// Appends what is there, and closes the stream at its end.
void read_some(Descriptor& stream, std::string& text) {
  std::array<char, 1 << 16> bytes;  // NOLINT(*-member-init)
  const ssize_t count = read(stream.number, bytes.data(), bytes.size());
  if (count > 0) return void(text.append(bytes.data(), count));
  if (count == 0 || (errno != EAGAIN && errno != EINTR)) stream.close();
}

/// Each line indented, with no character that a terminal would obey.
std::string shown_text(std::string_view text) {
  std::string shown = "\n    ";
  for (const char c : text.substr(0, text.find_last_not_of("\r\n") + 1)) {
    const bool is_control = std::iscntrl(static_cast<unsigned char>(c)) != 0 && c != '\t';
    shown += c == '\n' ? "\n    " : std::string(1, is_control ? '?' : c);
  }
  return shown;
}

std::string shown_line(std::string_view line) {
  return shown_text(line.substr(0, shown_line_bytes)) + (line.size() > shown_line_bytes ? "..." : "");
}

}  // namespace

class Child::State {
 public:
  explicit State(Command command)
      : command_(std::move(command)),
        group_(command_.words, {input_.source.number, output_.sink.number, errors_.sink.number}) {
    // We keep the far end of its input open, so that no write can raise SIGPIPE.
    output_.sink.close();
    errors_.sink.close();
    fcntl(input_.sink.number, F_SETFL, O_NONBLOCK);
  }
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    input_.sink.close();
    if (is_idle_) await_ending();
  }

  void send(std::string line) {
    is_idle_ = false;
    sent_ = std::move(line);
    ++lines_sent_;
    received_.reset();
    std::string_view rest = sent_;
    for (const auto start = Clock::now();; wait_since(start, true)) {
      rest.remove_prefix(std::max<ssize_t>(0, write(input_.sink.number, rest.data(), rest.size())));
      if (rest.empty()) return;
    }
  }

  const std::string& receive() {
    is_idle_ = false;
    std::size_t end = printed_.find('\n');
    for (const auto start = Clock::now(); end == std::string::npos;) {
      const std::size_t searched = printed_.size();
      wait_since(start, false);
      end = printed_.find('\n', searched);
    }
    received_ = printed_.substr(0, end);
    printed_.erase(0, end + 1);
    is_idle_ = true;
    return *received_;
  }

  bool has_printed() {
    gather(0, false);
    return !printed_.empty();
  }

  void finish() {
    is_idle_ = false;
    input_.sink.close();
    const std::optional<std::string> ending = await_ending(command_.timeout);
    if (!ending)
      fail<ProgramTimeout>(fmt::format("did not exit within {:g} s of the end of its input", command_.timeout.count()));
    if (*ending != ProcessGroup::clean_ending) fail(*ending + " at the end of its input");
    if (has_printed() && printed_.find_first_not_of(" \t\r\n") != std::string::npos)
      fail("printed more than it was asked for; the rest belongs on standard error");
  }

  template <std::derived_from<ProgramFailure> Failure = ProgramFailure>
  [[noreturn]] void fail(std::string_view reason) {
    is_idle_ = false;
    gather(0, false);
    std::string message = fmt::format("the program {:?} {}", fmt::to_string(fmt::join(command_.words, " ")), reason);
    if (lines_sent_ > 0) message += fmt::format("\n  line {} sent to it:{}", lines_sent_, shown_line(sent_));
    if (received_) message += "\n  its answer:" + shown_line(*received_);
    if (!printed_.empty())
      message += fmt::format("\n  it {}printed:{}", received_ ? "also " : "", shown_line(printed_));
    message += error_tail_.empty() ? "\n  its standard error is empty"
                                   : "\n  the end of its standard error:" + shown_text(error_tail_);
    throw Failure(message);
  }

 private:
  /// Reads both streams, so that the program never waits on a full pipe. Returns whether it printed or took input.
  bool gather(int milliseconds, bool is_writing) {
    std::array<pollfd, 3> streams{{{output_.source.number, POLLIN, 0},
                                   {errors_.source.number, POLLIN, 0},
                                   {is_writing ? input_.sink.number : -1, POLLOUT, 0}}};
    if (poll(streams.data(), streams.size(), milliseconds) <= 0) return false;
    if (streams[0].revents != 0) read_some(output_.source, printed_);
    if (streams[1].revents != 0) read_some(errors_.source, error_tail_);
    error_tail_.erase(0, error_tail_.size() - std::min(error_tail_.size(), kept_error_bytes));
    return streams[0].revents != 0 || streams[2].revents != 0;
  }

  std::optional<std::string> await_ending(std::chrono::duration<double> patience = time_to_exit) {
    for (const auto start = Clock::now(); !group_.ending() && Clock::now() - start < patience;) {
      if (Clock::now() - start > time_to_exit) throw_if_cancelled();  // never in the destructor
      gather(2, false);
      printed_.resize(std::min(printed_.size(), shown_line_bytes + 1));
    }
    return group_.ending();
  }

  void wait_since(Clock::time_point start, bool is_writing) {
    throw_if_cancelled();
    const bool is_active = gather(50, is_writing);
    // What it started may hold its output open after it has ended.
    if (output_.source.number < 0 || (!is_active && group_.ending() && !gather(0, false)))
      fail(await_ending().value_or("closed its standard output") + " before it answered");
    if (std::ssize(printed_) > limits::text_bytes)
      fail(fmt::format("printed more than the limit of {} bytes for a line", limits::text_bytes));
    if (Clock::now() - start > command_.timeout && printed_.find('\n') == std::string::npos) {
      fail<ProgramTimeout>(
          fmt::format("did not {} within {:g} s; {}, or raise `timeout`", is_writing ? "read its input" : "answer",
                      command_.timeout.count(),
                      is_writing ? "have it read each line" : "end each answer with a newline and flush it"));
    }
    if (is_writing && printed_.find('\n') != std::string::npos) fail("printed a line before it had read its input");
  }

  Command command_;
  Pipe input_;
  Pipe output_;
  Pipe errors_;
  ProcessGroup group_;
  bool is_idle_ = true;
  Count lines_sent_ = 0;
  std::string sent_;
  std::optional<std::string> received_;  // since the last line was sent
  std::string printed_;
  std::string error_tail_;
};

Child::Child(const Command& command) : state_(std::make_unique<State>(command)) {}
Child::~Child() = default;
void Child::send(std::string line) { state_->send(std::move(line)); }
const std::string& Child::receive() { return state_->receive(); }
bool Child::has_printed() { return state_->has_printed(); }
void Child::finish() { state_->finish(); }
void Child::fail(std::string_view reason) { state_->fail(reason); }

}  // namespace fedq::io
