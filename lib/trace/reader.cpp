#include "fedq/trace/reader.hpp"

#include <iostream>

#include "fedq/core/progress.hpp"
#include "fedq/io/input.hpp"
#include "fedq/number/text.hpp"
#include "fields.hpp"

namespace fedq::trace {
namespace {

/// A learner that logs its rewards has no added state, and uses no mean in their place.
bool is_moot_with_rewards(std::string_view note) {
  return note.starts_with("terminated moves lead to") || note.ends_with("count by their mean");
}

}  // namespace

class Reader::Lines {
 public:
  Lines(std::istream& stream, std::string name) : name(std::move(name)), stream_(stream) { read_header(); }
  explicit Lines(const std::string& path) : name(path), file_(io::open_input(path)), stream_(file_) { read_header(); }

  /// The line of the next round, if there is one.
  std::optional<json::Value> next_round() {
    const auto line = next_line();
    rounds_ += line ? 1 : 0;
    if (rounds_ == 0) refuse("{}: the trace has no round", name);
    if (header.rounds && (line ? rounds_ > *header.rounds : rounds_ < *header.rounds)) {
      refuse("{}, line {}: the first line promises {} rounds, but {} are there", name, line_number_, *header.rounds,
             line ? "more" : fmt::format("only {}", rounds_));
    }
    return line;
  }

  /// Visit counts are added up over the whole trace, and must not overflow.
  void count_steps(json::Value line, const Moves& moves) {
    for (const Move& move : moves) {
      steps_ += move.count;
      if (steps_ > limits::steps) line.refuse("the trace is past the limit of {} steps", limits::steps);
    }
  }

  std::string name;
  Header header;
  std::vector<std::string> notes;
  bool exact = false;
  std::optional<bool> has_rewards;  // of the round before

 private:
  std::optional<json::Value> next_line() {
    while (io::read_text(stream_, name, '\n', text_)) {
      ++line_number_;
      throw_if_cancelled();
      if (header.algorithm.empty() && text_.find('[') < text_.size() &&
          text_.find('[') == text_.find_first_not_of("\xEF\xBB\xBF \t")) {
        refuse(
            "{}: this is one JSON array, but a trace is JSON Lines; write each object on a line of its own, as jq -c "
            "'.[]' does",
            name);
      }
      if (text_.find_first_not_of(" \t\r") != std::string::npos) return document_.parse(text_, name, line_number_);
    }
    return std::nullopt;
  }

  void read_header() {
    const auto line = next_line();
    if (!line) refuse("{}: the trace is empty", name);
    const auto format = line->find("format");
    if (!format || format->string() != "fedq-trace/1") {
      line->refuse(R"(a trace starts with a line that has "format": "fedq-trace/1", the one this release reads)");
    }
    header = trace::read_header(*line, notes);
  }

  std::ifstream file_;
  std::istream& stream_;
  std::string text_;
  json::Document document_;
  Count line_number_ = 0;
  Count rounds_ = 0;
  Count steps_ = 0;
};

Reader::Reader(std::istream& stream, std::string name) : lines_(std::make_unique<Lines>(stream, std::move(name))) {}

Reader::Reader(const std::string& path)
    : lines_(path == "-" ? std::make_unique<Lines>(std::cin, "standard input") : std::make_unique<Lines>(path)) {}

Reader::~Reader() = default;

const Header& Reader::header() const { return lines_->header; }
const std::string& Reader::name() const { return lines_->name; }
const std::vector<std::string>& Reader::notes() const { return lines_->notes; }

void Reader::keep_decimals_exact() { lines_->exact = true; }

bool Reader::next(Round& round) {
  const auto line = lines_->next_round();
  if (!line) return false;
  if (!header().is_episodic()) refuse("{}: a trace of Robust Fed-Q has epochs, not rounds", name());
  const bool has_rewards = line->object().find_given("rewards").has_value();
  if (std::exchange(lines_->has_rewards, has_rewards) == !has_rewards)
    line->refuse(R"(give "rewards" in every round or in none)");
  if (has_rewards) std::erase_if(lines_->notes, is_moot_with_rewards);
  read_round(*line, header(), lines_->exact, round);
  for (const Moves& moves : round.counts) lines_->count_steps(*line, moves);
  return true;
}

bool Reader::next(Epoch<Real>& epoch) {
  const auto line = lines_->next_round();
  if (!line) return false;
  if (header().is_episodic()) refuse("{}: an episodic trace has rounds, not epochs", name());
  read_epoch(*line, header(), lines_->exact, epoch);
  return true;
}

}  // namespace fedq::trace
