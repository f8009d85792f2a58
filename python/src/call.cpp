#include "call.hpp"

#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "fedq/core/error.hpp"

namespace fedq::python {

namespace {

constexpr std::chrono::milliseconds tick{50};

/// A thread that does one job at a time. The caller's own thread has to stay free, since Python handles signals there.
/// A call from a callback gets one too, so that it cannot pick up its caller's tasks while it waits for its own.
/// Workers are reused and never end, because MPFR and FLINT keep caches for each thread.
class Worker {
 public:
  Worker() {
    std::thread([this] { serve(); }).detach();
  }

  void start(std::function<void()> job) {
    {
      const std::scoped_lock lock(mutex_);
      job_ = std::move(job);
    }
    changed_.notify_all();
  }

  bool is_done_within_a_tick() {
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, tick, [&] { return !job_; });
  }

 private:
  [[noreturn]] void serve() {
    for (;;) {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [&] { return static_cast<bool>(job_); });
      lock.unlock();
      job_();
      lock.lock();
      job_ = nullptr;
      lock.unlock();
      changed_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::function<void()> job_;
};

/// The GIL guards it.
struct Calls {
  std::vector<Worker*> idle;
  std::vector<Callback*> callbacks;
  std::vector<const std::atomic<bool>*> running;  // their stop flags
  std::optional<std::thread::id> exiting;         // the thread that is ending the interpreter
};

Calls& calls() {
  static auto* const all = new Calls;  // threads may still look at it during exit
  return *all;
}

Worker* idle_worker() {
  auto& idle = calls().idle;
  if (idle.empty()) return new Worker;
  Worker* const worker = idle.back();
  idle.pop_back();
  return worker;
}

[[noreturn]] void raise_bare(PyObject* type) {
  PyErr_SetNone(type);
  throw py::error_already_set();
}

/// Throws what this thread's call should end with, if anything.
void throw_if_interrupted() {
  if (PyErr_CheckSignals() != 0) throw py::error_already_set();
  if (current_stop()) raise_bare(PyExc_KeyboardInterrupt);  // this call was made by a callback of a cancelled one
}

bool is_nested() { return std::ranges::count(calls().running, &current_stop()) > 0; }

/// Python would kill a daemon thread in the middle of C++ code, so such calls end first.
void throw_if_exiting() {
  if (calls().exiting && calls().exiting != std::this_thread::get_id() && !is_nested()) raise_bare(PyExc_SystemExit);
}

void end_calls() {
  calls().exiting = std::this_thread::get_id();
  while (!calls().running.empty()) {
    without_gil([] { std::this_thread::sleep_for(tick); });
    throw_if_interrupted();
  }
}

}  // namespace

void guarded(std::string_view label, const std::function<void(const Progress&)>& work) {
  throw_if_exiting();
  std::atomic<bool> stop = false;
  std::atomic<Count> done = 0;
  std::atomic<Count> all = 0;
  const Progress progress = [&](Count new_done, Count new_all) {
    done.store(new_done, std::memory_order_relaxed);
    all.store(new_all, std::memory_order_relaxed);
  };
  std::exception_ptr failure;
  std::exception_ptr interruption;
  py::object bar;

  Worker* const worker = idle_worker();
  calls().running.push_back(&stop);
  worker->start([&] {
    try {
      cancellable(stop, [&] { work(progress); });
    } catch (...) {
      failure = std::current_exception();
    }
  });
  // The job refers to this frame, so nothing may leave the loop before it is done.
  while (!without_gil([&] { return worker->is_done_within_a_tick(); })) {
    try {
      if (stop) Callback::interrupt(stop);
      throw_if_interrupted();
      throw_if_exiting();
      if (is_nested()) continue;
      if (!bar) bar = py::module_::import("fedq._progress").attr("Bar")(label);
      bar.attr("show")(done.load(), all.load());
    } catch (...) {
      if (!interruption) interruption = std::current_exception();
      stop = true;
    }
  }
  calls().idle.push_back(worker);
  try {
    if (bar) std::exchange(bar, {}).attr("close")();
  } catch (const py::error_already_set&) {
    interruption = std::current_exception();
  }
  std::erase(calls().running, &stop);
  if (interruption) std::rethrow_exception(interruption);
  if (failure) std::rethrow_exception(failure);
}

Callback::Callback() { calls().callbacks.push_back(this); }

Callback::~Callback() {
  std::erase(calls().callbacks, this);
  if (interrupted_) PyThreadState_SetAsyncExc(thread_, nullptr);  // it may not have been raised yet
}

void Callback::interrupt(const std::atomic<bool>& stop) {
  for (Callback* const callback : calls().callbacks) {
    // Only once, so that the code's own `finally` can run.
    if (callback->stop_ == &stop && !std::exchange(callback->interrupted_, true))
      PyThreadState_SetAsyncExc(callback->thread_, PyExc_KeyboardInterrupt);
  }
}

Held::Held(py::object object)
    : object_(object.release().ptr(), [](PyObject* held) {
        if (Py_IsInitialized() == 0) return;
        const py::gil_scoped_acquire gil;
        Py_XDECREF(held);
      }) {}

void bind_call(py::module_& module) {
  static PyObject* const input_error = PyErr_NewExceptionWithDoc(
      "fedq.InputError", "Input that cannot be used. The message names the place and the cause.", PyExc_ValueError,
      nullptr);
  module.attr("InputError") = py::handle(input_error);
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const InputError& error) {
      const std::string message = error.what();
      const auto text = py::reinterpret_steal<py::object>(
          PyUnicode_DecodeUTF8(message.data(), std::ssize(message), "backslashreplace"));
      PyErr_SetObject(input_error, text.ptr());
    } catch (const Cancelled&) {
      PyErr_SetNone(PyExc_KeyboardInterrupt);
    }
  });
  py::module_::import("atexit").attr("register")(py::cpp_function(end_calls));
  pthread_atfork(nullptr, nullptr, [] { std::construct_at(&calls()); });  // a forked child has none of the threads
}

}  // namespace fedq::python
