#pragma once

#include <charconv>
#include <cstdint>
#include <string_view>

namespace fedq::json {

/// Reads the JSON that models and traces are nearly always written in, several times as fast as nlohmann's parser, and
/// gives `Events` what that would. It gives up at an escape, a byte beyond ASCII, a number out of range or any mistake,
/// so that the full parser alone decides what is valid. `Events` must limit the nesting.
template <class Events>
class PlainReader {
 public:
  PlainReader(std::string_view text, Events& events) : at_(text.begin()), end_(text.end()), events_(&events) {}

  /// False if it gave up.
  bool read() { return value() && next() == '\0'; }

 private:
  [[nodiscard]] char here() const { return at_ == end_ ? '\0' : *at_; }

  char next() {
    while (here() == ' ' || here() == '\n' || here() == '\r' || here() == '\t') ++at_;
    return here();
  }

  bool skip(char wanted) {
    if (here() != wanted) return false;
    ++at_;
    return true;
  }

  bool take(char wanted) { return next() == wanted && skip(wanted); }

  bool word(std::string_view wanted) {
    if (!std::string_view(at_, end_).starts_with(wanted)) return false;
    at_ += wanted.size();
    return true;
  }

  bool digits() {
    const char* const first = at_;
    while (here() >= '0' && here() <= '9') ++at_;
    return at_ != first;
  }

  bool string(std::string_view& text) {
    if (!take('"')) return false;
    const char* const first = at_;
    while (here() >= ' ' && here() <= '~' && here() != '"' && here() != '\\') ++at_;
    text = {first, at_};
    return skip('"');
  }

  bool number() {
    const char* const first = at_;
    skip('-');
    if (!skip('0') && !digits()) return false;
    const char* const end_of_whole = at_;
    if (skip('.') && !digits()) return false;
    if (skip('e') || skip('E')) {
      if (!skip('+')) skip('-');
      if (!digits()) return false;
    }
    if (std::int64_t whole = 0; at_ == end_of_whole)
      return std::from_chars(first, at_, whole).ec == std::errc{} && events_->number_integer(whole);
    double near = 0;
    return std::from_chars(first, at_, near).ec == std::errc{} && events_->number_float(near, {first, at_});
  }

  bool list() {
    events_->start_array(0);
    if (take(']')) return events_->end_array();
    while (value()) {
      if (!take(',')) return take(']') && events_->end_array();
    }
    return false;
  }

  bool object() {
    events_->start_object(0);
    if (take('}')) return events_->end_object();
    for (std::string_view key; string(key) && events_->key(key) && take(':') && value();) {
      if (!take(',')) return take('}') && events_->end_object();
    }
    return false;
  }

  bool value() {
    const char first = next();
    if (first == '-' || (first >= '0' && first <= '9')) return number();
    if (std::string_view text; first == '"') return string(text) && events_->string(text);
    if (skip('[')) return list();
    if (skip('{')) return object();
    if (word("null")) return events_->null();
    return (word("true") || word("false")) && events_->boolean(first == 't');
  }

  const char* at_;
  const char* end_;
  Events* events_;
};

}  // namespace fedq::json
