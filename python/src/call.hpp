#pragma once

#include <concepts>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <type_traits>

#include "fedq/core/progress.hpp"
#include "module.hpp"

// The one rule that keeps threads from deadlock: nothing waits while it holds the GIL. So library code that may take
// long, lock or call back runs inside `call` or `without_gil`, and Python code that it reaches runs inside `with_gil`.
namespace fedq::python {

void guarded(std::string_view label, const std::function<void(const Progress&)>& work);

/// Runs `work()` or `work(progress)` without the GIL, and returns its result or throws its exception. Ctrl-C cancels
/// it, and long work shows a bar called `label`. Call it with the GIL, from any thread, even inside `with_gil`.
template <class Work>
  requires std::invocable<Work&> || std::invocable<Work&, const Progress&>
auto call(std::string_view label, Work work) {
  if constexpr (!std::invocable<Work&, const Progress&>) {
    return call(label, [&](const Progress&) { return work(); });
  } else if constexpr (std::is_void_v<std::invoke_result_t<Work&, const Progress&>>) {
    guarded(label, std::ref(work));
  } else {
    std::optional<std::invoke_result_t<Work&, const Progress&>> result;
    guarded(label, [&](const Progress& progress) { result.emplace(work(progress)); });
    return std::move(result).value();  // NOLINT(bugprone-unchecked-optional-access): `guarded` throws or fills it
  }
}

/// For short work that may wait on a lock. It stays on this thread.
decltype(auto) without_gil(std::invocable auto work) {
  const py::gil_scoped_release release;
  return work();
}

/// Holds the GIL, and lets a cancelled call raise KeyboardInterrupt in the Python code that runs meanwhile.
class Callback {
 public:
  Callback();
  Callback(const Callback&) = delete;
  Callback& operator=(const Callback&) = delete;
  ~Callback();

  /// Interrupts the callbacks of the call that `stop` belongs to. It needs the GIL.
  static void interrupt(const std::atomic<bool>& stop);

 private:
  py::gil_scoped_acquire gil_;
  const std::atomic<bool>* stop_ = &current_stop();
  unsigned long thread_ = PyThread_get_thread_ident();
  bool interrupted_ = false;
};

/// Runs users' Python code from any thread. Its exception travels as py::error_already_set, traceback and all, and
/// comes out of `call` as it was raised. Return C++ values or a Held, never a py::object.
auto with_gil(std::invocable auto work) {
  static_assert(!std::is_base_of_v<py::handle, decltype(work())>, "a Python object would outlive the GIL");
  throw_if_cancelled();
  const Callback callback;
  return work();
}

/// A Python object that may be copied and destroyed without the GIL.
class Held {
 public:
  Held() = default;
  explicit Held(py::object object);

  /// It needs the GIL. An empty holder gives None.
  [[nodiscard]] py::object get() const {
    return object_ ? py::reinterpret_borrow<py::object>(object_.get()) : py::none();
  }
  /// Whether it holds something other than None.
  explicit operator bool() const { return object_ && object_.get() != Py_None; }

 private:
  std::shared_ptr<PyObject> object_;
};

}  // namespace fedq::python
