#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <nlohmann/json.hpp>

#include "fedq/core/progress.hpp"
#include "fedq/number/text.hpp"
#include "io/json.hpp"
#include "plain_json.hpp"

namespace fedq::json {

namespace {

std::optional<double> non_finite_named(std::string_view word) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const bool is_negative = word.starts_with('-');
  if (is_negative || word.starts_with('+')) word.remove_prefix(1);
  if (boost::iequals(word, "nan") || word == "NA") return std::numeric_limits<double>::quiet_NaN();
  if (boost::iequals(word, "inf") || boost::iequals(word, "infinity")) return is_negative ? -infinity : infinity;
  return std::nullopt;
}

/// The text with quotes around each bare NaN and infinity, which Python writes though they are not JSON.
std::string with_non_finite_quoted(std::string_view text) {
  std::string quoted;
  while (!text.empty()) {
    std::size_t size = std::max<std::size_t>(1, text.find_first_of("\"[]{},: \t\r\n"));
    if (text.front() == '"') {
      for (size = 1; size < text.size() && text[size] != '"';) size += text[size] == '\\' ? 2 : 1;
      ++size;
    }
    const std::string_view token = text.substr(0, size);
    quoted += non_finite_named(token) ? '"' + std::string(token) + '"' : std::string(token);
    text.remove_prefix(token.size());
  }
  return quoted;
}

}  // namespace

std::optional<double> Value::non_finite() const {
  if (kind() == Kind::null) return std::numeric_limits<double>::quiet_NaN();
  return kind() == Kind::string ? non_finite_named(string()) : std::nullopt;
}

/// Receives nlohmann's parse events.
class Builder {
 public:
  Builder(Document& document, std::string_view text) : document_(document), text_(text) {}

  bool null() { return add({.kind = Kind::null}); }
  bool boolean(bool value) { return add({.kind = Kind::boolean, .whole = value ? 1 : 0}); }
  bool number_integer(Count value) {
    return add({.kind = Kind::integer, .whole = value, .near = static_cast<double>(value)});
  }
  bool number_unsigned(std::uint64_t value) {
    if (std::in_range<Count>(value)) return number_integer(static_cast<Count>(value));
    return number_float(static_cast<double>(value), std::to_string(value));
  }
  bool number_float(double value, std::string_view text) {
    const Document::Slice kept = keep(text);
    // nlohmann/json 3.11 writes the locale's decimal point into the text.
    const std::size_t point = text.find_first_not_of("-0123456789");
    if (point != std::string::npos && text[point] != 'e' && text[point] != 'E')
      document_.letters_[kept.start + point] = '.';
    return add({.kind = Kind::decimal, .text = kept, .near = value});
  }
  bool string(std::string_view text) { return add({.kind = Kind::string, .text = keep(text)}); }
  static bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }
  bool key(std::string_view text) {
    key_ = keep(text);
    return true;
  }
  bool start_array(std::size_t /*size*/) { return open(Kind::list); }
  bool start_object(std::size_t /*size*/) { return open(Kind::object); }
  bool end_array() {
    throw_if_cancelled();
    document_.nodes_[open_[--depth_]].end = static_cast<int>(document_.nodes_.size());
    return true;
  }

  bool end_object() {
    end_array();
    const Value object(document_, open_[depth_]);
    keys_.clear();
    for (const Value entry : object) keys_.push_back(entry.key());
    std::ranges::sort(keys_);
    const auto twice = std::ranges::adjacent_find(keys_);
    if (twice != keys_.end()) object.refuse("the key {} appears twice", quote(*twice));
    return true;
  }

  [[noreturn]] bool parse_error(std::size_t position, const std::string& token,
                                const nlohmann::json::exception& error) {
    const std::string_view read = text_.substr(0, position - 1);
    const Count line = std::max<Count>(document_.line_, 1) + std::ranges::count(read, '\n');
    const std::size_t column = read.size() - read.rfind('\n');
    refuse("{}, line {}, column {}: {}{}", document_.name_, line, column,
           cause(text_.substr(read.size()), token, error),
           document_.line_ == 1 ? "; a trace has one whole object on each line, with no indent, and LF or CRLF between"
                                : "");
  }

 private:
  static std::string cause(std::string_view rest, const std::string& token, const nlohmann::json::exception& error) {
    if (dynamic_cast<const nlohmann::json::out_of_range*>(&error) != nullptr) {
      return fmt::format("the number {} is past the limit of 1e308 for a bare number", quote(token));
    }
    if (rest.empty()) return "the JSON stops short; it is empty or was cut off";
    std::string_view detail = error.what();
    detail.remove_prefix(detail.find(" - ") + 3);
    return fmt::format("not JSON in UTF-8: {}, before {}", detail.substr(0, detail.find("; last read")),
                       quote(rest.substr(0, 12)));
  }

  Document::Slice keep(std::string_view text) {
    const auto start = static_cast<std::uint32_t>(document_.letters_.size());
    document_.letters_ += text;
    return {start, static_cast<std::uint32_t>(text.size())};
  }

  bool add(Document::Node node) {
    node.key = key_;
    node.end = static_cast<int>(document_.nodes_.size()) + 1;
    if (depth_ > 0) ++document_.nodes_[open_[depth_ - 1]].children;
    document_.nodes_.push_back(node);
    return true;
  }

  bool open(Kind kind) {
    if (depth_ == limits::nesting) {
      Value(document_, 0).refuse("nesting is past the limit of {} levels", limits::nesting);
    }
    add({.kind = kind});
    document_.nodes_.back().end = std::numeric_limits<int>::max();  // so that place() works on half a tree
    open_[depth_++] = static_cast<int>(document_.nodes_.size()) - 1;
    return true;
  }

  Document& document_;
  std::string_view text_;
  std::array<int, limits::nesting> open_{};
  int depth_ = 0;
  Document::Slice key_;
  std::vector<std::string_view> keys_;
};

Value Document::parse(std::string_view text, std::string_view name, Count line) {
  nodes_.clear();
  letters_.clear();
  name_ = name;
  line_ = line;
  const Value root(*this, 0);
  // The parser would take a zero byte for the end of the text, and drop what follows.
  if (text.find('\0') != std::string_view::npos) root.refuse("not JSON in UTF-8: the text holds zero bytes");
  if (line == 0) {  // so that a large file's tree is not copied as it grows
    nodes_.reserve(std::min<Count>(std::ranges::count(text, ',') * 17 / 16, 1 << 24));
    letters_.reserve(text.size());
  }
  try {
    if (Builder plain(*this, text); PlainReader(text, plain).read()) return root;
    nodes_.clear();
    letters_.clear();
    Builder builder(*this, text);
    nlohmann::json::sax_parse(text.begin(), text.end(), &builder);
  } catch (const InputError&) {
    if (const std::string quoted = with_non_finite_quoted(text); quoted != text) return parse(quoted, name, line);
    throw;
  }
  return root;
}

}  // namespace fedq::json
