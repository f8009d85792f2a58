#include "column.hpp"

#include "convert.hpp"
#include "fedq/claims/run.hpp"
#include "fedq/number/text.hpp"

// `coarse` says that the numbers belong to a path in doubles, which only screens. What would be slow to compute finely
// is then enclosed between doubles, as a claim in C++ does with `lift`.
namespace fedq::python {
namespace {

constexpr std::size_t most_coarse_bits = 1024;
constexpr std::size_t most_bits_of_a_power = 1'000'000;

bool is_small_whole(const Real& x) { return x.bracket().low == x.bracket().high; }

Real screened(const Real& x, bool coarse) { return coarse ? lift(x, claims::Precision::screening) : x; }

Real floor_real(const Real& x) {
  const Bracket ends(std::floor(x.bracket().low), std::floor(x.bracket().high));
  if (ends.low == ends.high && std::abs(ends.low) < 0x1p53) return static_cast<Count>(ends.low);
  if (!x.is_exact() && !is_finite(x)) return Real(ends);
  const Integer high = floor_of(x.upper());
  return certainly(x >= high) ? high : Real(ends);
}

/// A whole power that would fill the memory is enclosed.
Real raised(const Real& base, const Real& exponent, bool coarse) {
  if (!exponent.is_exact() || (!is_small_whole(exponent) && !certainly(equals(floor_real(exponent), exponent))))
    return pow(screened(base, coarse), exponent);
  const double size = std::abs(to_double(exponent));
  const auto most_bits = static_cast<double>(coarse ? most_coarse_bits : most_bits_of_a_power);
  if (size <= 16 || (is_small_whole(exponent) &&
                     (!base.is_exact() || size * static_cast<double>(bit_length(base.upper())) <= most_bits)))
    return pow(base, exponent);
  if (certainly(equals(base, 0))) return pow(base, certainly(exponent > 0) ? 1 : -1);
  if (!certainly(base < 0) && !certainly(base > 0)) return Real(Bracket::everything());
  const Real magnitude = exp(exponent * log(abs(base)));
  return certainly(base > 0) || certainly(equals(2 * floor_real(exponent / 2), exponent)) ? magnitude : -magnitude;
}

using Binary = Real (*)(const Real&, const Real&, bool coarse);
const std::pair<std::string_view, Binary> binaries[] = {  // NOLINT(*-c-arrays)
    {"+", [](const Real& a, const Real& b, bool) { return a + b; }},
    {"-", [](const Real& a, const Real& b, bool) { return a - b; }},
    {"*", [](const Real& a, const Real& b, bool) { return a * b; }},
    {"/", [](const Real& a, const Real& b, bool) { return a / b; }},
    {"<=", [](const Real& a, const Real& b, bool) { return as_number(a <= b); }},
    {"<", [](const Real& a, const Real& b, bool) { return as_number(a < b); }},
    {"==", [](const Real& a, const Real& b, bool) { return as_number(equals(a, b)); }},
    {"min", [](const Real& a, const Real& b, bool) { return lesser(a, b); }},
    {"max", [](const Real& a, const Real& b, bool) { return greater(a, b); }},
    {"**", raised}};

using Unary = Real (*)(const Real&, bool coarse);
const std::pair<std::string_view, Unary> unaries[] = {  // NOLINT(*-c-arrays)
    {"abs", [](const Real& x, bool) { return abs(x); }},
    {"floor", [](const Real& x, bool) { return floor_real(x); }},
    {"lift", screened},
    {"sqrt", [](const Real& x, bool coarse) { return sqrt(screened(x, coarse)); }},
    {"log", [](const Real& x, bool coarse) { return log(screened(x, coarse)); }},
    {"exp", [](const Real& x, bool coarse) { return exp(screened(x, coarse)); }}};

/// One number is worth computing finely, since it may be exact. If it is not, it must not slow a column down.
Column scalar_result(const Real& x, bool coarse) { return {{screened(x, coarse && !x.is_exact())}, true}; }

Column combine(std::string_view name, const Column& a, const Column& b, bool coarse) {
  const Binary operation = named(binaries, name);
  if (a.is_scalar && b.is_scalar) return scalar_result(operation(a[0], b[0], false), coarse);
  const std::size_t rows = common_length({&a, &b});
  return over_rows(
      rows, [&] { return tabulate(rows, false, [&](std::size_t row) { return operation(a[row], b[row], coarse); }); });
}

Column map_rows(std::string_view name, const Column& x, bool coarse) {
  const Unary operation = named(unaries, name);
  if (x.is_scalar) return scalar_result(operation(x[0], coarse && name == "lift"), coarse);
  const std::size_t rows = x.values.size();
  return over_rows(rows,
                   [&] { return tabulate(rows, false, [&](std::size_t row) { return operation(x[row], coarse); }); });
}

/// The sum of each group of rows, or the sum so far of each row's group. Without `by` all rows are in group 0.
Column sums(const Column& x, const Column* by, std::size_t groups, bool running, bool coarse) {
  const std::size_t rows = by != nullptr ? common_length({&x, by}) : x.values.size();
  return over_rows(rows, [&] {
    Column totals{.is_scalar = by == nullptr};
    totals.values.resize(groups);
    Column so_far;
    so_far.values.reserve(running ? rows : 0);
    each_row(rows, [&](std::size_t row) {
      if (by != nullptr && certainly((*by)[row] < 0)) throw py::index_error("a group's number cannot be negative");
      Real& total = totals.values[by != nullptr ? row_at((*by)[row], groups) : 0];
      total += x[row];
      if (coarse && !is_small_whole(total) && total.is_exact() && bit_length(total.upper()) > most_coarse_bits)
        total = screened(total, true);
      if (running) so_far.values.push_back(total);
    });
    return running ? std::move(so_far) : std::move(totals);
  });
}

Column extreme(std::string_view name, const Column& x) {
  if (x.values.empty()) throw py::value_error(fmt::format("a column with no rows has no {}: give `initial`", name));
  const Binary pick = named(binaries, name);
  return over_rows(x.values.size(), [&] {
    Real best = x[0];
    each_row(x.values.size(), [&](std::size_t row) { best = pick(best, x[row], false); });
    return Column{{best}, true};
  });
}

Column take(const Column& x, const Column& index) {
  const std::size_t rows = index.values.size();
  return over_rows(rows, [&] {
    return tabulate(rows, index.is_scalar, [&](std::size_t row) { return x[row_at(index[row], x.values.size())]; });
  });
}

/// The rows whose answer is yes. None if an answer is unknown.
std::optional<Column> positions(const Column& answers) {
  return over_rows(answers.values.size(), [&]() -> std::optional<Column> {
    Column rows;
    for (std::size_t row = 0; row < answers.values.size(); ++row) {
      if (as_truth(answers[row]) == Truth::unknown) return std::nullopt;
      if (certainly(as_truth(answers[row]))) rows.values.emplace_back(row);
    }
    return rows;
  });
}

Column choose_rows(const Column& answers, const Column& a, const Column& b) {
  const std::size_t rows = common_length({&answers, &a, &b});
  return over_rows(rows, [&] {
    return tabulate(rows, answers.is_scalar && a.is_scalar && b.is_scalar, [&](std::size_t row) {
      const Truth answer = as_truth(answers[row]);
      if (answer != Truth::unknown) return certainly(answer) ? a[row] : b[row];
      const Bracket one = a[row].bracket();
      const Bracket other = b[row].bracket();
      return Real(Bracket(lesser(one, other).low, greater(one, other).high));
    });
  });
}

Real from_python(py::handle x) {
  int overflow = 1;
  const auto whole = PyLong_CheckExact(x.ptr()) ? PyLong_AsLongLongAndOverflow(x.ptr(), &overflow) : 0;
  if (overflow == 0) return whole;
  if (py::isinstance<py::str>(x)) return parse_rational(x.cast<std::string>());
  const auto exact = exact_rational(x);
  if (!exact) throw py::type_error("not an exact number");
  return *exact;
}

py::list exact_values(const Column& x) {
  py::list values;
  for (const Real& value : x.values) {
    if (is_small_whole(value)) {
      values.append(static_cast<Count>(value.bracket().low));
    } else {
      values.append(value.is_exact() ? to_fraction(value.upper()) : py::none());
    }
  }
  return values;
}

py::object brackets(const Column& x) {
  std::vector<double> ends;
  ends.reserve(2 * x.values.size());
  for (const Real& value : x.values) ends.insert(ends.end(), {value.bracket().low, value.bracket().high});
  return to_array(ends, {std::ssize(x.values), 2});
}

}  // namespace

std::size_t common_length(const std::vector<const Column*>& columns) {
  std::optional<std::size_t> rows;
  for (const Column* column : columns) {
    if (column->is_scalar) continue;
    if (rows && *rows != column->values.size())
      throw py::value_error(fmt::format("columns of {} and {} rows do not match", *rows, column->values.size()));
    rows = column->values.size();
  }
  return rows.value_or(1);
}

std::size_t row_at(const Real& index, std::size_t size) {
  const double row = index.bracket().low + (index.bracket().low < 0 ? static_cast<double>(size) : 0);
  if (!is_small_whole(index) || row < 0 || row >= static_cast<double>(size))
    throw py::index_error(fmt::format("there is no row {} among {}", to_text(index), size));
  return static_cast<std::size_t>(row);
}

void bind_column(py::module_& module) {
  py::register_local_exception<std::domain_error>(module, "Undefined", PyExc_ArithmeticError);
  py::class_<Column>(module, "Column")
      .def_readonly("is_scalar", &Column::is_scalar)
      .def_property_readonly("size", [](const Column& x) { return x.values.size(); })
      .def("is_exact", [](const Column& x) { return std::ranges::all_of(x.values, &Real::is_exact); })
      .def("text", [](const Column& x, std::size_t row) { return to_text(x.values.at(row)); })
      .def("exact", exact_values)
      .def("brackets", brackets);
  module.def("scalar", [](py::handle x) { return Column{{from_python(x)}, true}; });
  module.def("column", [](const py::list& items) {
    Column column;
    column.values.reserve(items.size());
    for (const py::handle x : items)
      column.values.push_back(py::isinstance<Column>(x) ? x.cast<const Column&>().values.at(0) : from_python(x));
    return column;
  });
  module.def("steps", [](Count first, Count step, std::size_t rows) {
    return over_rows(rows, [&] {
      return tabulate(rows, false, [&](std::size_t row) { return Real(first + step * static_cast<Count>(row)); });
    });
  });
  module.def("combine", combine);
  module.def("map_rows", map_rows);
  module.def("sums", sums);
  module.def("extreme", extreme);
  module.def("take", take);
  module.def("positions", positions);
  module.def("choose_rows", choose_rows);
}

}  // namespace fedq::python
