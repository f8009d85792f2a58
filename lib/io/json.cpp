#include "io/json.hpp"

#include <algorithm>
#include <array>

#include "fedq/number/text.hpp"

namespace fedq::json {

namespace {

bool is_identifier(std::string_view key) {
  const auto is_letter = [](char c) { return c >= 'a' && c <= 'z'; };
  return !key.empty() && is_letter(key.front()) &&
         std::ranges::all_of(key, [&](char c) { return is_letter(c) || (c >= '0' && c <= '9'); });
}

}  // namespace

Value Value::list() const {
  if (kind() != Kind::list) expected("a list");
  return *this;
}

Value Value::list(int size, std::string_view things) const {
  if (list().size() != size) refuse("expected {} entries, one per {}, but found {}", size, things, this->size());
  return *this;
}

Value Value::filled_list() const {
  if (list().size() == 0) refuse("the list is empty");
  return *this;
}

Value Value::object() const {
  if (kind() != Kind::object) expected("an object");
  return *this;
}

void Value::allow_only(std::initializer_list<std::string_view> keys) const {
  for (const Value entry : object()) {
    if (std::ranges::find(keys, entry.key()) == keys.end()) {
      refuse("unknown key {}{}", quote(entry.key()), did_you_mean(entry.key(), keys));
    }
  }
}

std::optional<Value> Value::find(std::string_view key) const {
  for (const Value entry : object()) {
    if (entry.key() == key) return entry;
  }
  return std::nullopt;
}

std::optional<Value> Value::find_given(std::string_view key) const {
  const auto entry = find(key);
  return entry && entry->kind() != Kind::null ? entry : std::nullopt;
}

Value Value::at(std::string_view key) const {
  const auto entry = find(key);
  if (!entry) refuse("the key {} is missing", quote(key));
  return *entry;
}

std::string_view Value::string() const {
  if (kind() != Kind::string) expected("a string");
  return document_->view(node().text);
}

bool Value::boolean() const { return (kind() == Kind::boolean ? node().whole : count(0, 1)) == 1; }

std::string_view Value::number_text() const {
  if (kind() != Kind::decimal && kind() != Kind::string) expected("a number");
  return document_->view(node().text);
}

Rational Value::rational() const {
  if (kind() == Kind::integer) return node().whole;
  const std::string_view text = number_text();
  return blame([&] { return parse_rational(text); });
}

Count Value::count(Count least, Count most) const {
  if (kind() == Kind::integer) {
    if (node().whole < least || node().whole > most) {
      refuse("{} is outside the range {} to {}", node().whole, least, most);
    }
    return node().whole;
  }
  const std::string_view text = number_text();
  return blame([&] { return parse_count(text, least, most); });
}

std::vector<std::pair<int, Value>> Value::keyed_by_index(int size) const {
  std::vector<std::pair<int, Value>> entries;
  for (const Value entry : object()) {
    const Count index = entry.blame([&] { return parse_count(entry.key(), 0, size - 1); });
    entries.emplace_back(static_cast<int>(index), entry);
  }
  constexpr auto index = &std::pair<int, Value>::first;
  std::ranges::sort(entries, {}, index);
  const auto twice = std::ranges::adjacent_find(entries, {}, index);
  if (twice != entries.end()) refuse("two keys both mean {}", twice->first);
  return entries;
}

std::vector<Value> Value::by_index() const {
  std::vector<Value> entries;
  for (const auto& [index, entry] : keyed_by_index(size())) entries.push_back(entry);
  return entries;
}

std::string Value::place() const {
  std::string path;
  for (Value parent(*document_, 0); parent != *this;) {
    Value child = parent.begin();
    int position = 0;
    for (; child.node().end <= index_; ++child) ++position;
    if (parent.kind() == Kind::list) {
      path += fmt::format("[{}]", position);
    } else if (is_identifier(child.key())) {
      path += fmt::format("{}{}", path.empty() ? "" : ".", child.key());
    } else {
      path += fmt::format("[{}]", quote(child.key()));
    }
    parent = child;
  }
  const std::string line = document_->line_ > 0 ? fmt::format(", line {}", document_->line_) : "";
  return fmt::format("{}{}{}{}", document_->name_, line, path.empty() ? "" : ", ", path);
}

void Value::expected(std::string_view what) const {
  constexpr std::array names{"null", "true or false", "a number", "a number", "a string", "a list", "an object"};
  refuse("expected {}, but found {}", what, names.at(static_cast<std::size_t>(kind())));
}

}  // namespace fedq::json
