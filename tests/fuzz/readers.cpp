#include <sstream>

#include "fedq/claims/case.hpp"
#include "fedq/core/error.hpp"
#include "fedq/mdp/file.hpp"
#include "fedq/number/text.hpp"
#include "fedq/oracle/verify.hpp"

// Any bytes must be read or refused, and what is read must survive being written and read again.
namespace {

using namespace fedq;

void read_number(const std::string& text) {
  const Rational number = parse_rational(text);
  if (parse_rational(to_text(number)) != number) std::abort();
}

void read_model(const std::string& text) {
  const Mdp mdp = parse_mdp(text, "input", {.horizon = text.find("\"0\"") == 1 ? std::optional(2) : std::nullopt}).mdp;
  try {
    validate(tables_of(mdp));
  } catch (const InputError&) {
    std::abort();  // the reader let an invalid model through
  }
  if (tables_of(parse_mdp(to_json(mdp), "written").mdp) != tables_of(mdp)) std::abort();
}

void read_trace(const std::string& text) {
  std::istringstream stream(text);
  trace::Reader reader(stream, "input");
  if (text.size() % 2 == 0) {
    describe(oracle::verify(reader));
  } else {
    claims::read_case(reader);
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's entry point
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  for (const auto read : {read_number, read_model, read_trace}) {
    try {
      read({data, size});
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer
    }
  }
  return 0;
}
