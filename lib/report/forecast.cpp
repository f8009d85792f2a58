#include "forecast.hpp"

#include <chrono>
#include <cmath>
#include <ctime>

#include "fedq/core/error.hpp"

namespace fedq::reports {
namespace {

constexpr Count pieces_per_path = 1000;
constexpr double seconds_between_reports = 0.05;
constexpr std::size_t most_held_bytes = 1 << 25;
constexpr double share_of_first_pass = 0.2;

std::string as_duration(double seconds) {
  const double hours = seconds / 3600;
  if (hours < 48) return fmt::format("{:.{}f} hours", hours, hours < 10 ? 1 : 0);
  return hours < 24 * 730 ? fmt::format("{:.0f} days", hours / 24) : fmt::format("{:.2g} years", hours / 24 / 365);
}

/// Rounded down to one digit.
std::string round_count(double count) {
  const int exponent = static_cast<int>(std::log10(std::max(1.0, count)));
  const double unit = std::pow(10, exponent);
  const double digit = std::max(1.0, std::floor(count / unit));
  return exponent < 4 ? fmt::format("{:.0f}", digit * unit) : fmt::format("{:.0f}e{}", digit, exponent);
}

}  // namespace

double thread_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

double wall_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

Forecast::Forecast(Patience patience, std::vector<Workload> workloads, Progress progress)
    : patience_(std::move(patience)),
      progress_(std::move(progress)),
      is_open_(patience_.seconds < endless || patience_.bytes < endless) {
  loads_.reserve(workloads.size());
  for (Workload& workload : workloads) {
    paths_ += workload.paths;
    loads_.push_back({std::move(workload)});
  }
}

trace::Sink Forecast::gate(trace::Sink write) {
  if (!write || !is_open_) return write;
  return [this, sink = &sinks_.emplace_back(std::move(write))](std::string_view text) {
    if (!is_open_) return (*sink)(text);
    held_.emplace_back(sink, text);
    held_bytes_ += text.size();
    {
      const std::scoped_lock lock(mutex_);
      if (spent_ < patience_.trial && held_bytes_ < most_held_bytes) return;
      judge(true);
    }
    release();
  };
}

void Forecast::release() {
  is_open_ = false;
  for (const auto& [sink, text] : std::exchange(held_, {})) (*sink)(text);
}

void Forecast::throw_if_refused() const {
  if (is_refused_) throw InputError(refusal_);
}

void Forecast::expect(Load& load, const Mark& each) {
  const auto paths = static_cast<double>(load.workload.paths);
  total_.seconds += paths * (each.seconds - load.each.seconds);
  total_.bytes += paths * (each.bytes - load.each.bytes);
  load.each = each;
}

void Forecast::judge(bool is_last_chance) {
  throw_if_refused();
  if (!is_open_ || (spent_ < patience_.trial && !is_last_chance)) return;
  // A run that has done a tenth of its work is left to finish.
  const bool is_slow = total_.seconds > std::max(patience_.seconds, 10 * spent_);
  if (!is_slow && total_.bytes <= patience_.bytes) return;
  refusal_ = fmt::format(
      "this would {}; {}, or give `allow_long` to go ahead",
      is_slow ? fmt::format("take about {} of one core", as_duration(total_.seconds))
              : fmt::format("write about {:.0f} GB, past the limit of {:g}", total_.bytes / 1e9, patience_.bytes / 1e9),
      advice());
  is_refused_ = true;
  throw_if_refused();
}

// What it names fits with room to spare, so that the next forecast does not refuse that too.
std::string Forecast::advice() const {
  const Mark room{.seconds = patience_.seconds / 4, .bytes = patience_.bytes / 4};
  const Load& dearest = *std::ranges::max_element(loads_, {}, [](const Load& load) { return load.each.seconds; });
  const Workload& workload = dearest.workload;
  const double share = std::min(room.seconds / total_.seconds, total_.bytes > 0 ? room.bytes / total_.bytes : 1);
  const double paths = share * static_cast<double>(workload.paths);
  std::string text = workload.point.empty() ? "" : fmt::format("the dearest point is {}; ", workload.point);
  if (paths >= 1) {
    text += fmt::format("give `paths` {}", round_count(paths));
  } else if (workload.has_episodes && dearest.course) {
    const auto all = static_cast<double>(paths_);
    const Mark fits = project(*dearest.course, dearest.earlier, dearest.now,
                              {.seconds = room.seconds / all, .bytes = room.bytes / all});
    // The path may be past its share already.
    const double back =
        std::min({1.0, room.seconds / all / fits.seconds, fits.bytes > 0 ? room.bytes / all / fits.bytes : 1});
    text += fmt::format("stop early with `max_rounds` {}", round_count(back * fits.rounds));
    if (workload.point.empty() && back == 1) text += fmt::format(", give `episodes` {}", round_count(fits.episodes));
  } else {
    text += workload.has_episodes ? "lower `episodes`" : "lower `agents`, `c1` or `discount`";
  }
  return workload.remedy.empty() ? text : fmt::format("{}, {}", text, workload.remedy);
}

void Forecast::advance(Count pieces) {
  if (progress_) progress_(pieces_ += pieces, paths_ * pieces_per_path);
}

Forecast::Meter::Meter(Forecast& forecast, std::size_t workload)
    : forecast_(forecast), load_(forecast.loads_[workload]) {
  const std::scoped_lock lock(forecast.mutex_);
  forecast.throw_if_refused();
  is_timed_ = forecast.is_open_ || forecast.progress_;
  if (!is_timed_ || (load_.finished > 0 && load_.each.seconds < seconds_between_reports)) due_ = {endless, endless};
  if (is_timed_) start_ = forecast.patience_.clock();
}

void Forecast::Meter::read(double rounds, double episodes) {
  forecast_.throw_if_refused();
  due_ = {rounds * 17 / 16, episodes * 17 / 16};
  const Mark now{rounds, episodes, forecast_.patience_.clock() - start_, bytes_};
  // The pace is that of the later half of the time.
  while (marks_.size() > 1 && marks_[1].seconds <= now.seconds / 2) marks_.pop_front();
  marks_.push_back(now);
  if (now.seconds < reported_.seconds + seconds_between_reports && now.bytes < 2 * reported_.bytes + 1e6) return;
  Mark end;
  {
    const std::scoped_lock lock(forecast_.mutex_);
    if (!load_.course) load_.course = load_.workload.course();
    load_.earlier = marks_.front();
    load_.now = now;
    end = project(*load_.course, load_.earlier, now);
    report(end, now.seconds);
  }
  if (end.seconds > 0) show((has_replay_ ? share_of_first_pass : 1) * now.seconds / end.seconds);
}

void Forecast::Meter::report(const Mark& each, double seconds) {
  forecast_.spent_ += seconds - reported_.seconds;
  reported_ = {.seconds = seconds, .bytes = bytes_};
  if (load_.finished == 0)
    forecast_.expect(load_, {.seconds = each.seconds * (has_replay_ ? 2 : 1), .bytes = each.bytes});
  forecast_.judge(false);
}

void Forecast::Meter::begin_replay() {
  const double seconds = forecast_.patience_.clock() - start_;
  const std::scoped_lock lock(forecast_.mutex_);
  report({.seconds = seconds, .bytes = bytes_}, seconds);
  forecast_.judge(true);
  is_replaying_ = true;
}

void Forecast::Meter::show(double fraction) {
  if (is_replaying_) fraction = share_of_first_pass + (1 - share_of_first_pass) * fraction;
  const auto pieces = static_cast<Count>(fraction * (pieces_per_path - 1));
  if (pieces > shown_) forecast_.advance(pieces - std::exchange(shown_, pieces));
}

void Forecast::Meter::finish() {
  if (is_timed_) {
    const double seconds = forecast_.patience_.clock() - start_;
    const std::scoped_lock lock(forecast_.mutex_);
    const auto finished = static_cast<double>(++load_.finished);
    forecast_.expect(
        load_, {.seconds = (load_.sum.seconds += seconds) / finished, .bytes = (load_.sum.bytes += bytes_) / finished});
    report({}, seconds);
  }
  forecast_.advance(pieces_per_path - shown_);
}

}  // namespace fedq::reports
