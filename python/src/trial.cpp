#include "trial.hpp"

#include "fedq/core/error.hpp"

namespace fedq::python {
namespace {

using claims::Judge;

constexpr std::size_t most_rows = 50'000'000;  // 1.6 GB

/// One row of a comparison.
struct Sides {
  const std::vector<const Column*>& columns;
  std::size_t row;
  std::string_view statement;

  const Real& operator[](std::size_t side) const { return (*columns.at(side))[row]; }
};

/// The judge drops a ratio that is not finite, and no constant covers this one.
const Real& order_of(const Sides& x) {
  if (certainly(x[0] > 0) && !certainly(x[1] > 0) && !certainly(x[1] < 0))
    throw std::domain_error("the order may be 0 where the left side is not");
  return x[1];
}

using Relation = void (*)(Judge&, const Sides&);
const std::pair<std::string_view, Relation> relations[] = {  // NOLINT(*-c-arrays)
    {"at_most", [](Judge& judge, const Sides& x) { judge.at_most(x[0], x[1]); }},
    {"at_most_beating", [](Judge& judge, const Sides& x) { judge.at_most(x[0], x[1], x[2]); }},
    {"at_most_from", [](Judge& judge, const Sides& x) { judge.at_most_from(x[0], x[1], x[2]); }},
    {"at_most_attained", [](Judge& judge, const Sides& x) { judge.at_most_attained(x[0], x[1]); }},
    {"below", [](Judge& judge, const Sides& x) { judge.below(x[0], x[1]); }},
    {"equal", [](Judge& judge, const Sides& x) { judge.equal(x[0], x[1]); }},
    {"require", [](Judge& judge, const Sides& x) { judge.require(as_truth(x[0]), x.statement); }},
    {"constant", [](Judge& judge, const Sides& x) { judge.constant(x[0], order_of(x)); }},
    {"mean_constant", [](Judge& judge, const Sides& x) { judge.mean_constant(x[0], order_of(x)); }},
    {"mean_at_most", [](Judge& judge, const Sides& x) { judge.mean_at_most(x[0], x[1]); }},
    {"mean_within", [](Judge& judge, const Sides& x) { judge.mean_at_most(x[0], x[1], x[2]); }},
    {"mean_equal", [](Judge& judge, const Sides& x) { judge.mean_equal(x[0], x[1]); }}};

/// Calls `compare(row)` for each row, as if `name(row)` came before each. A name is kept only by the first failure and
/// the greatest ratio, and costs as much as the comparison. So a batch is tried without, and redone if it has either.
void judge_in_batches(Judge& judge, std::size_t rows, std::invocable<std::size_t> auto compare,
                      std::invocable<std::size_t> auto name) {
  constexpr std::size_t batch = 256;
  const auto records = [&] {
    const claims::Judgement& found = judge.outcome();
    return std::pair(found.failure.has_value(), found.tightest ? std::optional(found.tightest->ratio) : std::nullopt);
  };
  bool expects_a_record = true;
  for (std::size_t first = 0; first < rows; first += batch) {
    throw_if_cancelled();
    const std::size_t end = std::min(rows, first + batch);
    const auto earlier = records();
    if (!expects_a_record) {
      const Judge before = judge.at({});
      for (std::size_t row = first; row < end; ++row) compare(row);
      if (records() == earlier) continue;
      judge = before;
    }
    for (std::size_t row = first; row < end; ++row) {
      name(row);
      compare(row);
    }
    expects_a_record = records() != earlier;
  }
}

}  // namespace

Trial::Trial(const Seen& seen, Judge* judge)
    : is_coarse(seen.path != nullptr && seen.facts->precision == claims::Precision::screening),
      seen_(seen),
      judge_(judge),
      fresh_(judge != nullptr ? *judge : Judge()) {}

Truth Trial::run(const Held& function, const Seen& seen, Judge* judge) {
  struct Ending {
    std::shared_ptr<Trial> trial;
    ~Ending() {
      const std::scoped_lock lock(trial->mutex_);
      trial->has_ended_ = true;
    }
  } const ending{std::make_shared<Trial>(seen, judge)};
  return with_gil([&] { return static_cast<Truth>(function.get()(ending.trial).cast<int>()); });
}

std::unique_lock<std::mutex> Trial::enter() {
  std::unique_lock lock(mutex_);
  if (has_ended_)
    throw std::runtime_error(
        "this path or judge was kept after its call ended; keep the columns that you need instead");
  return lock;
}

Judge& Trial::judge() const {
  if (judge_ == nullptr) throw std::logic_error("a hypothesis or an event has no judge");
  return *judge_;
}

std::size_t Trial::rows(const std::string& table) {
  const auto lock = enter();
  if (seen_.facts == nullptr) throw std::logic_error("an arithmetic claim has no path");
  return rows_of(seen_, table);
}

Column Trial::read(const std::string& table, const std::string& column, const Column* index) {
  const std::size_t all = rows(table);
  const std::size_t wanted = index != nullptr ? index->values.size() : all;
  if (wanted > most_rows) refuse("the table {} has {} rows, and a column may have {}", table, wanted, most_rows);
  // One number of the path, such as its regret, may take a pass over all of it.
  const std::size_t work = table == "path" ? rows("rounds") : wanted;
  return over_rows(work, [&] {
    const auto lock = enter();
    const auto value = values_of(seen_, table, column);
    return tabulate(wanted, index != nullptr && index->is_scalar,
                    [&](std::size_t row) { return value(index != nullptr ? row_at((*index)[row], all) : row); });
  });
}

void Trial::compare(const std::string& relation, const std::vector<const Column*>& sides, const Labels& labels) {
  const Relation judge_row = named(relations, relation);
  const std::size_t count = common_length(sides);
  const std::size_t all = labels.table.empty() ? 0 : rows(labels.table);
  const bool is_column = !std::ranges::all_of(sides, &Column::is_scalar);
  if (!labels.table.empty() && (labels.index == nullptr || !labels.index->is_scalar) &&
      count != (labels.index != nullptr ? labels.index->values.size() : all))
    throw py::value_error(fmt::format("the places do not match the {} rows that are compared", count));
  over_rows(count, [&] {
    const auto lock = enter();
    struct Unnaming {
      Judge& judge;
      ~Unnaming() { judge.sides({}, {}); }  // the judge does not copy the names
    } const scope{judge().sides(labels.left, labels.right)};
    const auto place_of = labels.table.empty() ? nullptr : places_of(seen_, labels.table);
    const std::string_view comma = labels.part.empty() ? "" : ", ";
    std::string part = labels.part;
    Count named_round = -1;
    judge_in_batches(
        scope.judge, count, [&](std::size_t row) { judge_row(scope.judge, {sides, row, labels.left}); },
        [&](std::size_t row) {
          Place place;
          if (place_of) {
            place = place_of(labels.index != nullptr ? row_at((*labels.index)[row], all) : row);
          } else if (is_column) {
            part.assign(labels.part).append(comma).append("row ").append(fmt::format_int(row).c_str());
          }
          // A failure that is placed in a round is confirmed on the rounds up to it. So here the round is only words.
          if (labels.looks_ahead && place.round >= 0) {
            if (std::exchange(named_round, place.round) != place.round)
              part = fmt::format("{}{}round {}", labels.part, comma, place.round);
            place.round = -1;
          }
          scope.judge.at(place);
          if (!part.empty()) scope.judge.part(part);
        });
  });
}

void Trial::say(const std::string& what, const std::string& text) {
  const auto lock = enter();
  if (what == "only") return judge().only(text);
  if (what == "note") return judge().note(text);
  if (what == "open") judge().test(Truth::unknown);
  if (what == "lacks" && certainly(judge().outcome().truth())) judge() = fresh_;
  judge().skip(text);
}

void bind_trial(py::module_& module) {
  py::register_local_exception<Lacking>(module, "Lacking", PyExc_LookupError);
  py::class_<Trial, std::shared_ptr<Trial>>(module, "Trial")
      .def_readonly("is_coarse", &Trial::is_coarse)
      .def("rows", &Trial::rows)
      .def("read", &Trial::read)
      .def("say", &Trial::say)
      .def("compare", [](Trial& trial, const std::string& relation, const std::vector<const Column*>& sides,
                         const std::string& table, const Column* index, bool looks_ahead, const std::string& part,
                         const std::string& left, const std::string& right) {
        trial.compare(relation, sides, {table, index, looks_ahead, part, left, right});
      });
}

}  // namespace fedq::python
