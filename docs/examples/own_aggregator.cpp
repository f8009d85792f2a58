#include <fedq/catalogue.hpp>
#include <fedq/mdp/file.hpp>
#include <iostream>
#include <numeric>

int main() {
  using namespace fedq;
  // The mean without the B least and the B greatest messages. One that is not a number counts among the greatest.
  const robust::Aggregator trimmed("trimmed-mean", []<class Number>(const robust::Inbox<Number>& inbox) {
    const std::vector<Number> values = inbox.sorted();
    const Count kept = std::ssize(inbox.messages) - 2 * inbox.byzantine;
    const auto first = values.begin() + inbox.byzantine;
    return std::accumulate(first, first + kept, Number()) / Number(kept);
  });
  const claims::Report report =
      claims::check({.claims = select(catalogue(), {"rfq-median-range", "rfq-bounded", "x5-error"}),
                     .cases = claims::cases_on(load_mdp("forest", {.discount = fraction(1, 2)}).mdp,
                                               {.agents = 10, .delta = fraction(1, 10), .aggregator = trimmed}),
                     .waive = true});
  std::cout << to_table(report, std::nullopt, false);
  return report.is_acceptable() ? 0 : 1;
}
