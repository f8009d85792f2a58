#pragma once

#include <fmt/format.h>

#include "fedq/claims/check.hpp"
#include "tally.hpp"

namespace fedq::claims {

using TaskPointer = std::shared_ptr<const class Task>;

/// One case, or the points of one arithmetic claim, against the claims of a request. Its work comes in pieces, each of
/// which gives a tally for every claim in `judged`.
class Task {
 public:
  virtual ~Task() = default;

  [[nodiscard]] virtual Count pieces() const = 0;
  [[nodiscard]] virtual std::vector<Tally> run(Count piece) const = 0;
  [[nodiscard]] virtual Terms terms(const Claim& claim) const = 0;

  /// The failure of a tally, shrunk and confirmed.
  [[nodiscard]] virtual Witness counterexample(const Claim& claim, const Tally& tally) const = 0;
  /// The path or point of a tightest ratio, or else the first.
  [[nodiscard]] virtual Witness witness(const std::optional<Tightest>& tightest) const = 0;
  /// A task of claim number `claim` alone on the worst case that a climb from this one finds, if it can climb.
  [[nodiscard]] virtual TaskPointer climb(int claim, const Tightest& from) const = 0;

  /// A task of claim number `claim` alone on more paths of this case, if more can be afforded.
  [[nodiscard]] virtual TaskPointer with_more_paths(int /*claim*/) const { return nullptr; }

  std::string name;
  Setting setting;
  std::optional<Rung> rung;
  bool has_noise = true;
  std::string defect;                     // why no claim can be judged
  bool counts_points = false;             // as cases
  std::vector<int> judged;                // claims, by their number in the request
  std::map<int, std::string_view> unmet;  // the first hypothesis that each other claim of this shape lacks
};

inline std::string tightest_text(const std::optional<Tightest>& tightest) {
  return tightest ? fmt::format("ratio {:.6g} at {}", tightest->ratio, tightest->where) : "the first that was judged";
}

/// The request must outlive a task.
TaskPointer point_task(const CheckRequest& request, int claim);
TaskPointer case_task(const CheckRequest& request, const AnyCase& on);

}  // namespace fedq::claims
