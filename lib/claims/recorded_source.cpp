#include <boost/container_hash/hash.hpp>
#include <filesystem>
#include <set>

#include "fedq/claims/case.hpp"
#include "fedq/core/error.hpp"
#include "fedq/core/progress.hpp"
#include "fedq/trace/writer.hpp"
#include "recorded_case.hpp"

namespace fedq::claims {
namespace {

/// After each round, a hash of what was sampled so far.
std::vector<std::size_t> fingerprints(const CommonPath& run) {
  std::vector<std::size_t> prints;
  std::size_t hash = 0;
  if (const auto* path = dynamic_cast<const Path*>(&run)) {
    for (const Round& round : path->rounds) {
      for (const Block& block : path->blocks_of(round)) {
        for (const Visits& visits : path->visits_of(block))
          boost::hash_combine(
              hash, boost::hash_value(std::tuple(block.triple, visits.agent, visits.next_cell, visits.count)));
      }
      boost::hash_combine(hash, round.round);
      prints.push_back(hash);
    }
    return prints;
  }
  for (const RobustEpoch& epoch : dynamic_cast<const RobustPath&>(run).epochs) {
    for (const Real& q : epoch.q_after) boost::hash_combine(hash, to_double(q));
    prints.push_back(hash);
  }
  return prints;
}

// A hypothesis is met only if every trace meets it. Parting the traces by what happened in them would bias a rate.
void weaken(Facts& shared, const Facts& own) {
  shared.precision = std::min(shared.precision, own.precision);
  shared.learner.paper_rate &= own.learner.paper_rate;
  shared.synchronised &= own.synchronised;
  shared.every_table &= own.every_table;
}

void weaken(RobustFacts& shared, const RobustFacts& own) {
  shared.parameters.byzantine = std::max(shared.parameters.byzantine, own.parameters.byzantine);
  shared.parameters.buckets = std::min(shared.parameters.buckets, own.parameters.buckets);
}

/// A path with no rounds, whose facts are true of `next` and of those before it.
template <Recorded P>
PathPointer with_shared_facts(const PathPointer& so_far, const CommonPath& next) {
  const auto facts_of = [](const CommonPath& path) -> const P::Facts& { return *static_cast<const P&>(path).facts; };
  auto facts = std::make_shared<typename P::Facts>(facts_of(so_far ? *so_far : next));
  weaken(*facts, facts_of(next));
  auto path = std::make_shared<P>();
  path->facts = std::move(facts);
  return path;
}

/// The traces of one model and settings.
class TraceGroup {
 public:
  void add(const std::string& file, const RecordedCase& one) {
    case_.path =
        (one.run_kind() == Path::kind ? with_shared_facts<Path> : with_shared_facts<RobustPath>)(case_.path, *one.path);
    case_.files.push_back(file);
    if (case_.defect.empty() && !one.defect.empty()) case_.defect = fmt::format("{}: {}", file, one.defect);
    const std::vector<std::size_t> prints = fingerprints(*one.path);
    starts_.insert(starts_.end(), prints.begin(), prints.end() - 1);
    ends_.insert(prints.back());
  }

  RecordedCase finish(double tolerance) {
    for (const std::size_t start : starts_) ends_.erase(start);
    const Count others = std::ssize(case_.files) - 1;
    case_.name = case_.files.front() + (others > 0 ? fmt::format(" and {} more", others) : "");
    case_.tolerance = tolerance;
    case_.repeats = std::ssize(case_.files) - std::ssize(ends_);
    return std::move(case_);
  }

 private:
  RecordedCase case_;
  std::vector<std::size_t> starts_;  // of runs that go on
  std::set<std::size_t> ends_;
};

class RecordedSource final : public Source {
 public:
  explicit RecordedSource(RecordedCase of) : case_(std::move(of)) {
    defect = case_.defect;
    paths = std::max<Count>(1, std::ssize(case_.files));
    repeats = case_.repeats;
    is_recorded = true;
    is_one_run = paths - repeats <= 1;
  }

  [[nodiscard]] AnyCase subject() const override { return case_; }
  [[nodiscard]] const CommonFacts& facts() const override { return *case_.path->common_facts(); }

  [[nodiscard]] PathPointer path(Count index, const Windows& windows) const override {
    if (!case_.long_file.empty()) {
      const auto& first = static_cast<const Path&>(*case_.path);
      trace::Reader reader(case_.long_file);
      PathPointer again = read_case(reader, case_.tolerance, windows, first.facts).path;
      if (again->length() != first.length()) refuse("{}: the trace changed while it was judged", case_.long_file);
      return again;
    }
    if (case_.files.empty()) return case_.path;
    trace::Reader reader(file_of(index));
    return read_case(reader, case_.tolerance).path;
  }

  [[nodiscard]] std::string file_of(Count index) const override {
    if (case_.files.empty()) return "";
    if (index < 0 || index >= paths) refuse("there is no path {}: the case has {}", index, paths);
    return case_.files[index];
  }

 private:
  RecordedCase case_;
};

}  // namespace

RunKind RecordedCase::run_kind() const {
  if (!path || path->common_facts() == nullptr || (path->length() == 0 && files.empty()))
    refuse("the recorded case {} has no path", name);
  return path->run_kind();
}

std::unique_ptr<Source> open_source(const RecordedCase& of, const Opening& /*how*/) {
  return std::make_unique<RecordedSource>(of);
}

RecordedCase read_case(const std::string& file, double tolerance, std::vector<std::string>* notes,
                       const Windows& sizes) {
  trace::Reader reader(file);
  if (notes != nullptr) notes->insert(notes->end(), reader.notes().begin(), reader.notes().end());
  Windows windows{sizes.first, sizes.later};
  if (file != "-" && std::filesystem::is_regular_file(file)) windows.take = [](const CommonPath&) {};
  RecordedCase made = read_case(reader, tolerance, windows, nullptr);
  made.tolerance = tolerance;
  if (!made.path->is_whole()) made.long_file = file;
  return made;
}

std::vector<RecordedCase> read_cases(const std::vector<std::string>& files, double tolerance,
                                     std::vector<std::string>* notes) {
  const auto note = [&](const std::string& text) {
    if (notes != nullptr && std::ranges::count(*notes, text) == 0) notes->push_back(text);
  };
  std::map<std::string, std::size_t> numbers;  // of the groups, by their first line
  std::vector<TraceGroup> groups;
  for (const std::string& file : files) {
    throw_if_cancelled();
    std::error_code ignored;  // the reader says why a file cannot be opened
    if (file == "-" || std::filesystem::is_other(file, ignored))
      refuse("{}: each of several traces is read twice, so it must be a file", file);
    trace::Reader reader(file);
    for (const std::string& text : reader.notes()) note(text);
    trace::Header settings = reader.header();
    settings.rounds.reset();
    const auto [number, is_new] = numbers.try_emplace(to_line(settings), groups.size());
    if (is_new) groups.emplace_back();
    groups[number->second].add(file, read_case(reader, tolerance));
  }
  if (groups.size() > 1)
    note(fmt::format("the traces differ in their model or settings, and form {} cases", groups.size()));
  std::vector<RecordedCase> cases;
  for (TraceGroup& group : groups) {
    const RecordedCase& made = cases.emplace_back(group.finish(tolerance));
    if (made.repeats > 0)
      note(fmt::format("{}: {} of the traces repeat another's run; they are judged, but not counted as paths",
                       made.name, made.repeats));
  }
  return cases;
}

}  // namespace fedq::claims
