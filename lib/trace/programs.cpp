#include "fedq/core/error.hpp"
#include "fedq/trace/protocol.hpp"

namespace fedq::trace {
namespace {

class ServedProgram final : public Served {
 public:
  explicit ServedProgram(const io::Command& command) : child_(command) {}

  Answer start(const Header& header, std::uint32_t seed) override {
    // Later lines need only the sizes, and a large model is slow to copy.
    header_ = {.agents = header.agents, .mdp = header.is_episodic() ? Mdp(EpisodicMdp()) : Mdp(DiscountedMdp())};
    std::visit([&](Tables<Rational>& mdp) { mdp.shape = tables_of(header.mdp).shape; }, header_.mdp);
    return ask(first_line(header, seed));
  }
  Answer learn(const Counts& counts, const Forged& forged) override {
    return ask(counts_line(header_, counts, forged));
  }
  void finish() override { child_.finish(); }
  [[noreturn]] void fail(std::string_view reason) override { child_.fail(reason); }

 private:
  Answer ask(std::string line) {
    if (child_.has_printed())
      fail("printed more than one line for each that it was sent; the rest belongs on standard error");
    child_.send(std::move(line));
    try {
      return read_answer(child_.receive(), header_);
    } catch (const InputError& error) {
      fail(fmt::format("answered wrongly: {}", error.what()));
    }
  }

  io::Child child_;
  Header header_;
};

class PlayingProgram final : public Playing {
 public:
  explicit PlayingProgram(const io::Command& command) : child_(command) {}

  void start(const std::string& first_line) override {
    if (child_.has_printed()) fail("printed more rounds than it was asked for; the rest belongs on standard error");
    child_.send(first_line);
  }
  std::string next() override { return child_.receive(); }
  void finish() override { child_.finish(); }
  [[noreturn]] void fail(std::string_view reason) override { child_.fail(reason); }

 private:
  io::Child child_;
};

}  // namespace

std::unique_ptr<Served> served_program(const io::Command& command) { return std::make_unique<ServedProgram>(command); }

std::unique_ptr<Playing> playing_program(const io::Command& command) {
  return std::make_unique<PlayingProgram>(command);
}

}  // namespace fedq::trace
