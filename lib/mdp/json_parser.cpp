#include <algorithm>
#include <nlohmann/json.hpp>

#include "fedq/number/text.hpp"
#include "json.hpp"

namespace fedq::json {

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
  bool number_float(double value, const std::string& text) {
    return add({.kind = Kind::decimal, .text = keep(text), .near = value});
  }
  bool string(const std::string& text) { return add({.kind = Kind::string, .text = keep(text)}); }
  static bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }
  bool key(const std::string& text) {
    key_ = keep(text);
    return true;
  }
  bool start_array(std::size_t /*size*/) { return open(Kind::list); }
  bool start_object(std::size_t /*size*/) { return open(Kind::object); }
  bool end_array() {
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
    if (rest.starts_with("NaN") || rest.starts_with("Infinity")) {
      return R"(bare NaN and Infinity are not JSON; a message of Robust Fed-Q may be "nan", "inf" or "-inf", in )"
             "quotes, and every other number must be finite";
    }
    if (dynamic_cast<const nlohmann::json::out_of_range*>(&error) != nullptr) {
      return fmt::format("the number {} is past the limit of 1e308 for a bare number", quote(token));
    }
    if (rest.empty()) return "the JSON stops short; it is empty or was cut off";
    std::string_view detail = error.what();
    detail.remove_prefix(detail.find(" - ") + 3);
    return fmt::format("not JSON in UTF-8: {}, before {}", detail.substr(0, detail.find("; last read")),
                       quote(rest.substr(0, 12)));
  }

  Document::Slice keep(const std::string& text) {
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
  Builder builder(*this, text);
  nlohmann::json::sax_parse(text.begin(), text.end(), &builder);
  return root;
}

}  // namespace fedq::json
