#include "fedq/core/parallel.hpp"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <mutex>
#include <utility>

#include "fedq/core/error.hpp"
#include "fedq/core/progress.hpp"

namespace fedq {

namespace {

const std::atomic<bool> never;
thread_local const std::atomic<bool>* stop_flag = &never;

}  // namespace

void cancellable(const std::atomic<bool>& stop, const std::function<void()>& work) {
  struct Restore {
    const std::atomic<bool>* earlier;
    ~Restore() { stop_flag = earlier; }
  } const restore{std::exchange(stop_flag, &stop)};
  throw_if_cancelled();
  work();
}

const std::atomic<bool>& current_stop() { return *stop_flag; }

void throw_if_cancelled() {
  if (stop_flag->load(std::memory_order_relaxed)) throw Cancelled();
}

void in_parallel(Count count, const std::function<void(Count)>& work) {
  if (count == 1) return work(0);
  const std::atomic<bool>& stop = *stop_flag;
  std::mutex mutex;
  std::atomic<Count> first_failed = count;
  std::exception_ptr failure;
  const auto attempt = [&](Count i) {
    try {
      if (i < first_failed) cancellable(stop, [&] { work(i); });
    } catch (...) {
      const std::scoped_lock lock(mutex);
      if (i > first_failed) return;
      first_failed = i;
      failure = std::current_exception();
    }
  };
  tbb::parallel_for(Count{0}, count, attempt, tbb::simple_partitioner());
  if (failure) std::rethrow_exception(failure);
}

void with_jobs(int jobs, const std::function<void()>& work) {
  if (jobs < 1 || jobs > limits::jobs) refuse("the number of jobs must be from 1 to {}", limits::jobs);
  // The limit alone can only lower the number of threads, and the arena alone cannot raise it past the limit.
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, jobs);
  tbb::task_arena(jobs).execute(work);
}

}  // namespace fedq
