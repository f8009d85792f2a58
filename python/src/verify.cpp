#include "fedq/request/verify.hpp"

#include <sstream>

#include "convert.hpp"
#include "fedq/episodic/tracing.hpp"
#include "fedq/request/drive.hpp"
#include "fedq/trace/reader.hpp"
#include "own.hpp"

namespace fedq::python {
namespace {

/// The bytes that a Python function returns, until it returns none.
class Pulled final : public std::streambuf {
 public:
  explicit Pulled(const py::object& pull) : pull_(pull) {}

 private:
  int_type underflow() override {
    chunk_ = with_gil([&] { return pull_.get()().cast<std::string>(); });
    setg(chunk_.data(), chunk_.data(), chunk_.data() + chunk_.size());
    return chunk_.empty() ? traits_type::eof() : traits_type::to_int_type(chunk_.front());
  }

  Held pull_;
  std::string chunk_;
};

py::tuple verify_trace(const request::Request& asked, const py::object& pull) {
  Pulled buffer(pull);
  std::istream stream(&buffer);
  stream.exceptions(std::ios::badbit);  // or it would swallow Python's exception
  std::istream* const lines = pull.is_none() ? nullptr : &stream;
  const request::Verified verified = call("verifying", [&] { return verify(asked, lines); });
  return py::make_tuple(to_json(verified), py::bytes(describe(verified)), verified.is_acceptable);
}

py::tuple drive_learner(request::Request asked, const py::object& learner) {
  ServedMaker served;
  if (!learner.is_none()) served = served_class(Held(learner), asked.learner.value().description);
  const request::Driven driven = call("driving", [&](const Progress& progress) {
    asked.progress = progress;
    return drive(asked, served);
  });
  return py::make_tuple(to_json(driven), py::bytes(describe(driven)), driven.drive.verdict == oracle::Verdict::conforms,
                        py::bytes(driven.drive.trace));
}

void require_first_line(const std::string& line) {
  std::istringstream stream(line);
  const trace::Reader reader(stream, "the recording");
  if (const auto algorithm = find_algorithm(reader.header().algorithm)) parameters_of(reader.header(), *algorithm);
}

}  // namespace

void bind_verify(py::module_& module) {
  module.def("verify", verify_trace);
  module.def("drive", drive_learner);
  module.def("require_first_line", [](const std::string& line) { call("reading", [&] { require_first_line(line); }); });
}

}  // namespace fedq::python
