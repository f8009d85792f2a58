#include "own.hpp"

#include <cmath>

#include "convert.hpp"

namespace fedq::python {
namespace {

using robust::Finiteness;
using robust::Message;

/// Its answers are lines of the protocol, so that they are refused just where a program's would be.
class ServedClass final : public trace::Served {
 public:
  ServedClass(Held learner, std::string description)
      : learner_(std::move(learner)), description_(std::move(description)) {}

  trace::Answer start(const trace::Header& header, std::uint32_t seed) override {
    header_ = header;
    const std::string line = first_line(header, seed);
    return read(with_gil([&] {
      run_ = Held(learner_.get().attr("start")(line));
      return run_.get().attr("answer")().cast<std::string>();
    }));
  }

  trace::Answer learn(const Counts& counts, const trace::Forged& forged) override {
    const Shape& shape = tables_of(header_.mdp).shape;
    const Axes axes = header_.is_episodic() ? Axes{header_.agents, shape.horizon, shape.states, shape.states}
                                            : Axes{header_.agents, shape.states, shape.actions, shape.states};
    const py::ssize_t rows = axes[1] * axes[2];
    std::vector<Count> dense(header_.agents * rows * shape.states);
    for (py::ssize_t agent = 0; agent < header_.agents; ++agent) {
      for (const auto& [from, to, count] : counts.at(agent))
        dense.at((agent * rows + from) * shape.states + to % shape.states) += count;
    }
    return read(with_gil([&] { return run_.get().attr("learn")(to_array(dense, axes), forged).cast<std::string>(); }));
  }

  [[noreturn]] void fail(std::string_view reason) override {
    throw io::ProgramFailure(fmt::format("{} {}", description_, reason));
  }

 private:
  trace::Answer read(const std::string& line) {
    try {
      return read_answer(line, header_);
    } catch (const InputError& error) {
      fail(fmt::format("answered wrongly: {}", error.what()));
    }
  }

  Held learner_;
  std::string description_;
  Held run_;
  trace::Header header_;
};

constexpr double infinity = std::numeric_limits<double>::infinity();

double not_a_number(Finiteness kind) {
  return kind == Finiteness::nan ? std::nan("") : (kind == Finiteness::inf ? infinity : -infinity);
}

py::object array_of(std::span<const Message<double>> messages) {
  std::vector<double> values(messages.size());
  std::ranges::transform(messages, values.begin(), [](const Message<double>& each) {
    return each.is_finite() ? each.value : not_a_number(each.kind);
  });
  return to_array(values);
}

py::object array_of(std::span<const Message<Rational>> messages) {
  py::list values;
  for (const Message<Rational>& each : messages)
    values.append(each.is_finite() ? to_fraction(each.value) : py::float_(not_a_number(each.kind)));
  return values;
}

/// `x` is a float, or in an exact run a Fraction unless it is not finite.
template <Ordered Number>
Message<Number> message_of(py::handle x) {
  if (py::isinstance<py::float_>(x)) {
    const auto value = x.cast<double>();
    if (std::isnan(value)) return {.kind = Finiteness::nan};
    if (std::isinf(value)) return {.kind = value > 0 ? Finiteness::inf : Finiteness::minus_inf};
  }
  return {x.cast<Number>()};
}

}  // namespace

ServedMaker served_class(const Held& learner, const std::string& description) {
  return [learner, description] { return std::make_unique<ServedClass>(learner, description); };
}

robust::Attack own_attack(const Held& attack, std::string name) {
  const auto forge = [attack]<Ordered Number>(const robust::View<Number>& view, std::span<Message<Number>> messages) {
    if (messages.empty()) return;
    with_gil([&] {
      const int actions = view.mdp.shape.actions;
      const py::list sent = attack.get()(view.pair / actions, view.pair % actions, view.byzantine, view.buckets,
                                         to_array(view.honest), view.q, view.q_star, view.alpha);
      for (std::size_t agent = 0; agent < messages.size(); ++agent) messages[agent] = message_of<Number>(sent[agent]);
    });
  };
  return {std::move(name), forge};
}

robust::Aggregator own_aggregator(const Held& aggregator, std::string name) {
  const auto combine = [aggregator]<Ordered Number>(const robust::Inbox<Number>& inbox) {
    return with_gil([&]() -> std::optional<Number> {
      const auto [value, kind] =
          message_of<Number>(aggregator.get()(array_of(inbox.messages), inbox.buckets, inbox.byzantine));
      return kind == Finiteness::finite ? std::optional(value) : std::nullopt;
    });
  };
  return {std::move(name), combine};
}

}  // namespace fedq::python
