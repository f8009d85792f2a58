#include "fedq/request/check.hpp"

#include "column.hpp"
#include "convert.hpp"
#include "fedq/catalogue/papers.hpp"
#include "fedq/report/junit.hpp"

namespace fedq::python {
namespace {

using request::Checked;

/// `word(id, model, settings)` gives the text of a call that judges a witness again.
Checked judge_claims(request::Request asked, std::vector<claims::Claim> own, const py::object& word) {
  asked.claims = std::move(own);
  asked.replay_ending = ".py";
  asked.word_replay = [held = Held(word)](const request::Replay& replay) {
    return with_gil([&] {
      py::list settings;
      for (const auto& [name, value] : replay.settings)
        settings.append(py::make_tuple(py::bytes(name), py::bytes(value)));
      return held.get()(replay.claim, replay.model, settings).cast<std::string>();
    });
  };
  return call("judging", [&](const Progress& progress) {
    const Recycling recycling;
    asked.progress = progress;
    return request::check(asked, papers());
  });
}

/// A file's name need not be UTF-8.
py::object lenient(const std::string& text) {
  return py::reinterpret_steal<py::object>(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

/// The place and the two sides of a counterexample's comparison.
py::object failure_of(const Checked& checked, std::size_t row) {
  const auto& witness = checked.report.results.at(row).counterexample;
  if (!witness || !witness->failure) return py::make_tuple("", py::none(), py::none());
  const auto& [place, text, sides, values] = *witness->failure;
  if (!values) return py::make_tuple(describe(place), py::none(), py::none());
  return py::make_tuple(describe(place), Column{{values->first}, true}, Column{{values->second}, true});
}

}  // namespace

void bind_check(py::module_& module) {
  py::class_<Checked>(module, "Checked")
      .def("json", [](const Checked& x) { return reports::to_json(x.report, x.heading); })
      .def("junit", [](const Checked& x) { return lenient(reports::to_junit(x.report, x.heading.comparison)); })
      .def("table", [](const Checked& x) { return lenient(request::to_table(x)); })
      .def("page",
           [](const Checked& x) {
             return lenient(call("drawing", [&] { return reports::to_page(x.title, x.lines, x.report); }));
           })
      .def("is_acceptable", &Checked::is_acceptable)
      .def("summary", [](const Checked& x) { return summary(x.report, x.report.standard); })
      .def("exponent_table", [](const Checked& x) { return exponent_table(x.report); })
      .def("remark", [](const Checked& x, std::size_t row) { return lenient(remark(x.report.results.at(row))); })
      .def("explain",
           [](const Checked& x, std::size_t row) {
             py::list lines;
             for (const std::string& line : explain(x.report.results.at(row))) lines.append(lenient(line));
             return lines;
           })
      .def("failure", failure_of);
  module.def("check", judge_claims);
}

}  // namespace fedq::python
