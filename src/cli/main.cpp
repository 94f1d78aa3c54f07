// Runs the command, and turns its errors into an exit status.

#include <csignal>
#include <cstdlib>
#include <new>
#include <system_error>

#include "cli/console.hpp"
#include "nqueens/devices.hpp"
#include "nqueens/errors.hpp"

namespace nqueens::cli {
namespace {

Status run_guarded(std::span<char*> words) {
  try {
    return run_command(std::vector<std::string>(words.begin(), words.end()));
  } catch (const InputError& error) {
    say(error.what());
    return Status::kBadInput;
  } catch (const UnfinishedError& error) {
    say(error.what());
    return Status::kUnfinished;
  } catch (const std::bad_alloc&) {
    say("out of memory: a smaller --memory or fewer --threads may help");
  } catch (const std::system_error& error) {
    say(error.code() == std::errc::resource_unavailable_try_again
            ? "cannot start another thread: give fewer --threads, or raise the limit on processes or memory (ulimit "
              "-u, -v)"
            : error.what());
  } catch (const std::exception& error) {
    say(error.what());
  }
  return Status::kFault;
}

}  // namespace
}  // namespace nqueens::cli

int main(int argc, char** argv) {
  // A limit on file size should be an error with a message, like a full disk.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  const int status = static_cast<int>(nqueens::cli::run_guarded(std::span(argv, argc).subspan(1)));
  if (nqueens::has_hung_card()) std::_Exit(status);
  return status;
}
