#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fedq/core/error.hpp"
#include "fedq/number/rational.hpp"

/// A JSON tree that keeps each number as it was written, refuses duplicate keys, and can say where a value is.
namespace fedq::json {

enum class Kind : std::uint8_t { null, boolean, integer, decimal, string, list, object };

class Value;

class Document {
 public:
  /// Replaces the tree, and reuses its memory. `line` is 0 for a text that is a whole file.
  Value parse(std::string_view text, std::string_view name, Count line = 0);

 private:
  friend class Value;
  friend class Builder;

  struct Slice {
    std::uint32_t start = 0;
    std::uint32_t size = 0;
  };
  struct Node {  // children follow their parent directly
    Kind kind = Kind::null;
    int end = 0;  // one past its last descendant
    int children = 0;
    Slice key;
    Slice text;
    Count whole = 0;  // of an integer or a boolean
    double near = 0;  // of any bare number
  };

  [[nodiscard]] std::string_view view(Slice slice) const { return {letters_.data() + slice.start, slice.size}; }

  std::vector<Node> nodes_;
  std::string letters_;
  std::string name_;
  Count line_ = 0;
};

class Value {
 public:
  Value(const Document& document, int index) : document_(&document), index_(index) {}

  [[nodiscard]] Kind kind() const { return node().kind; }
  [[nodiscard]] bool is_bare_number() const { return kind() == Kind::integer || kind() == Kind::decimal; }
  [[nodiscard]] bool is_bare_zero() const {
    return kind() == Kind::integer ? node().whole == 0 : kind() == Kind::decimal && number_text() == "0.0";
  }
  [[nodiscard]] int size() const { return node().children; }
  [[nodiscard]] std::string_view key() const { return document_->view(node().key); }

  // A Value is its own iterator over its siblings.
  [[nodiscard]] Value begin() const { return {*document_, index_ + 1}; }
  [[nodiscard]] Value end() const { return {*document_, node().end}; }
  Value& operator++() { return *this = end(); }
  Value operator*() const { return *this; }
  bool operator==(const Value&) const = default;

  /// This value, if it is a list with one entry for each of `size` `things`.
  [[nodiscard]] Value list(int size, std::string_view things) const;
  [[nodiscard]] Value list() const;
  [[nodiscard]] Value filled_list() const;
  [[nodiscard]] Value object() const;
  void allow_only(std::initializer_list<std::string_view> keys) const;
  [[nodiscard]] std::optional<Value> find(std::string_view key) const;
  /// Takes null for absent.
  [[nodiscard]] std::optional<Value> find_given(std::string_view key) const;
  [[nodiscard]] Value at(std::string_view key) const;

  [[nodiscard]] std::string_view string() const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] Rational rational() const;
  /// NaN or an infinity as Python, NumPy and R spell them, or the null that R, MATLAB and JavaScript put in their
  /// place.
  [[nodiscard]] std::optional<double> non_finite() const;
  [[nodiscard]] double nearest_double() const { return node().near; }
  [[nodiscard]] Count count(Count least, Count most) const;
  /// A whole number from 0 to size - 1.
  [[nodiscard]] int index(int size) const { return static_cast<int>(count(0, size - 1)); }

  /// The entries of an object whose keys are 0 to size() - 1, in that order.
  [[nodiscard]] std::vector<Value> by_index() const;

  /// Calls `take(state, entry)` for each entry of a row: a list over all states, or an object from states.
  void for_each_in_row(int states, std::invocable<int, Value> auto take) const {
    if (kind() == Kind::object) {
      for (const auto& [state, entry] : keyed_by_index(states)) take(state, entry);
      return;
    }
    int state = 0;
    for (const Value entry : list(states, "state")) take(state++, entry);
  }

  /// Calls `take(entry)` for each entry of a table over [state][action], in order.
  void for_each_pair(int states, int actions, std::invocable<Value> auto take) const {
    for (const Value state : list(states, "state")) {
      for (const Value entry : state.list(actions, "action")) take(entry);
    }
  }

  /// The file, the line and the JSON path.
  [[nodiscard]] std::string place() const;

  template <class... Arguments>
    requires(fmt::is_formattable<Arguments>::value && ...)
  [[noreturn]] void refuse(fmt::format_string<Arguments...> message, Arguments&&... arguments) const {
    fedq::refuse("{}: {}", place(), fmt::format(message, std::forward<Arguments>(arguments)...));
  }

  /// Runs `work`, and puts this place in front of any refusal.
  auto blame(std::invocable auto work) const {
    try {
      return work();
    } catch (const InputError& error) {
      refuse("{}", error.what());
    }
  }

 private:
  [[nodiscard]] const Document::Node& node() const { return document_->nodes_[index_]; }
  [[nodiscard]] std::vector<std::pair<int, Value>> keyed_by_index(int size) const;
  [[nodiscard]] std::string_view number_text() const;

  [[noreturn]] void expected(std::string_view what) const;

  const Document* document_;
  int index_;
};

}  // namespace fedq::json
