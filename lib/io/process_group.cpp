#include "io/process_group.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <mutex>

#include "fedq/core/error.hpp"
#include "fedq/core/limits.hpp"
#include "fedq/io/child.hpp"
#include "io/spawn.hpp"

namespace fedq::io {
namespace {

// NOLINTBEGIN(*-non-const-global-variables): for the signal handler
std::array<std::atomic<pid_t>, std::size_t{2} * limits::jobs> group_leaders;
std::atomic<bool> is_stopping;
std::atomic<bool> is_changing;
std::mutex change_mutex;
// NOLINTEND(*-non-const-global-variables)

/// The handler has killed the programs, which is no news to report, and is about to end this process.
void wait_if_stopping() {
  while (is_stopping) pause();
}

/// While it lives, `stop_children` waits, so that it misses no group that is half started or half stopped.
class ChangeOfGroups {
 public:
  ChangeOfGroups() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &earlier_);
    is_changing = true;
    if (is_stopping) {
      is_changing = false;
      wait_if_stopping();
    }
  }
  ChangeOfGroups(const ChangeOfGroups&) = delete;
  ChangeOfGroups& operator=(const ChangeOfGroups&) = delete;
  ~ChangeOfGroups() {
    is_changing = false;
    pthread_sigmask(SIG_SETMASK, &earlier_, nullptr);
  }

 private:
  std::scoped_lock<std::mutex> lock_{change_mutex};
  sigset_t earlier_{};
};

/// The leader is reaped only here, so until now no other process can have its number.
void kill_group(std::atomic<pid_t>& slot) {
  const pid_t leader = slot.exchange(0);
  if (leader == 0) return;
  kill(-leader, SIGKILL);
  kill(leader, SIGKILL);  // it may have left its group
  while (waitpid(leader, nullptr, 0) < 0 && errno == EINTR) {
  }
}

}  // namespace

ProcessGroup::ProcessGroup(const std::vector<std::string>& command, const std::array<int, 3>& streams) {
  const ChangeOfGroups change;
  auto* const slot = std::ranges::find_if(group_leaders, [](const auto& leader) { return leader == 0; });
  if (slot == group_leaders.end()) refuse("more than {} programs are running", group_leaders.size());
  slot_ = slot;
  *slot_ = leader_ = spawn(command, streams, Group::own);
}

ProcessGroup::~ProcessGroup() {
  const ChangeOfGroups change;
  kill_group(*slot_);
}

std::optional<std::string> ProcessGroup::ending() const {
  siginfo_t info{};
  const bool is_gone = waitid(P_PID, leader_, &info, WEXITED | WNOHANG | WNOWAIT) != 0;  // if SIGCHLD is ignored
  wait_if_stopping();
  if (is_gone) return "ended";
  if (info.si_pid == 0) return std::nullopt;
  if (info.si_code == CLD_EXITED) return fmt::format("exited with status {}", info.si_status);
  return fmt::format("was killed by signal {} ({})", info.si_status, strsignal(info.si_status));
}

void stop_children() {
  is_stopping = true;
  while (is_changing) {
  }
  for (auto& slot : group_leaders) kill_group(slot);
}

}  // namespace fedq::io
