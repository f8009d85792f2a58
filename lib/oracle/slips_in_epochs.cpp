#include "fedq/robust/server.hpp"
#include "slips.hpp"

namespace fedq::oracle {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

double relaxed_to(const AggregateInputs& in, const trace::Message<double>& aggregate) {
  return aggregate.is_finite() ? robust::relax(in.q, aggregate.value, in.alpha) : not_a_number;
}

double with_buckets(const AggregateInputs& in, std::size_t count) {
  const auto dealt = robust::deal_buckets(static_cast<int>(in.messages.size()), static_cast<int>(count));
  return relaxed_to(in, robust::median_of_means<double>(in.messages, dealt));
}

/// Two more buckets that rank highest move the median up by one place.
double above_median(const AggregateInputs& in) {
  std::vector<trace::Message<double>> messages(in.messages.begin(), in.messages.end());
  trace::Buckets buckets = in.buckets;
  buckets.insert(buckets.end(), 3 - buckets.size() % 2, {static_cast<int>(messages.size())});
  messages.push_back({0, trace::Finiteness::inf});
  return relaxed_to(in, robust::median_of_means<double>(messages, buckets));
}

Slip in_message(std::string_view id, std::string_view name, double (*message)(const MessageInputs&)) {
  return {.id = id,
          .name = name,
          .remedy = "log counts for several epochs, with A above 1 and rewards other than 0",
          .algorithms = among::robust_fed_q,
          .message = message};
}

Slip in_server(std::string_view id, std::string_view name, std::string_view remedy,
               double (*aggregate)(const AggregateInputs&)) {
  return {.id = id, .name = name, .remedy = remedy, .algorithms = among::robust_fed_q, .aggregate = aggregate};
}

}  // namespace

std::vector<Slip> robust_slips() {
  constexpr std::string_view buckets = "use 3 buckets or more, of several agents each, on a model with random moves";
  constexpr std::string_view alpha = "choose alpha other than 1/2 and 1";
  return {
      in_message("no-discount", "no discount", [](const MessageInputs& in) { return in.reward + in.value; }),
      in_message("least-next-q", "the least Q of the next state, in place of the greatest",
                 [](const MessageInputs& in) { return in.reward + in.discount * in.least_value; }),
      in_message("difference-sent", "the difference from Q, in place of the target",
                 [](const MessageInputs& in) { return in.target() - in.q; }),
      in_message("message-relaxed", "a message already relaxed by alpha",
                 [](const MessageInputs& in) { return robust::relax(in.q, in.target(), in.alpha); }),
      in_message("table-after-epoch", "the table from after the epoch",
                 [](const MessageInputs& in) { return in.reward + in.discount * in.later_value; }),
      in_server("plain-mean", "plain averaging", buckets,
                [](const AggregateInputs& in) { return with_buckets(in, 1); }),
      in_server("no-buckets", "the median of the messages, with no buckets", buckets,
                [](const AggregateInputs& in) { return with_buckets(in, in.messages.size()); }),
      in_server("bucket-above-median", "the bucket one place above the median", buckets, above_median),
      in_server("nan-spreads", "a median that is NaN if any message is", "have a Byzantine agent send NaN",
                [](const AggregateInputs& in) {
                  const bool has_nan =
                      std::ranges::count(in.messages, trace::Finiteness::nan, &trace::Message<double>::kind) > 0;
                  return relaxed_to(in, {has_nan ? not_a_number : in.median});
                }),
      in_server("alpha-swapped", "alpha and 1 - alpha swapped", alpha,
                [](const AggregateInputs& in) { return robust::relax(in.q, in.median, 1 - in.alpha); }),
      in_server("no-relaxation", "no relaxation by alpha", alpha, [](const AggregateInputs& in) { return in.median; }),
  };
}

}  // namespace fedq::oracle
