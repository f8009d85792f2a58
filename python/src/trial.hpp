#pragma once

#include <mutex>

#include "column.hpp"
#include "fedq/claims/judge.hpp"
#include "path_tables.hpp"

namespace fedq::python {

/// One call of a Python claim, event or hypothesis: its only way to the path and the judge. Python may keep it, and
/// from other threads too, so every use takes the lock and is refused once the call has ended. Nothing that holds the
/// lock needs the GIL.
class Trial {
 public:
  /// How the rows of a comparison are named.
  struct Labels {
    std::string table;              // of their places; empty if they have none
    const Column* index = nullptr;  // their rows in it; all of them if null
    bool looks_ahead = false;       // the sides may depend on later rounds than their own
    std::string part;
    std::string left;
    std::string right;
  };

  Trial(const Seen& seen, claims::Judge* judge);

  /// Calls `function(trial)`, which returns the number of a Truth, and ends the trial whatever happens.
  static Truth run(const Held& function, const Seen& seen, claims::Judge* judge = nullptr);

  [[nodiscard]] std::size_t rows(const std::string& table);
  /// The rows of `index`, or all if it is null.
  [[nodiscard]] Column read(const std::string& table, const std::string& column, const Column* index);

  /// Gives each row of `sides` to the judge's function of that name.
  void compare(const std::string& relation, const std::vector<const Column*>& sides, const Labels& labels);
  /// `skip`, `only` and `note` are the judge's. `open` leaves the path unresolved, and `lacks` forgets what held.
  void say(const std::string& what, const std::string& text);

  const bool is_coarse;

 private:
  [[nodiscard]] std::unique_lock<std::mutex> enter();
  [[nodiscard]] claims::Judge& judge() const;

  std::mutex mutex_;
  bool has_ended_ = false;
  Seen seen_;
  claims::Judge* judge_;
  claims::Judge fresh_;
};

}  // namespace fedq::python
