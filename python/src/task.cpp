#include "task.hpp"

#include <thread>

namespace nqueens::python {

std::shared_ptr<Task> Task::start(Options options, std::function<std::any(Task&, const Options&)> call) {
  const auto task = std::make_shared<Task>();
  options.stop = task->stop_.get_token();
  options.on_note = [task](std::string_view text) { task->add(false, text); };
  options.on_warning = [task](std::string_view text) { task->add(true, text); };
  options.on_progress = [task](const Progress& progress) {
    const std::lock_guard lock(task->mutex_);
    task->events_.progress = progress;
  };
  std::thread([task, options = std::move(options), call = std::move(call)] {
    try {
      task->result_ = call(*task, options);
    } catch (...) {
      task->error_ = std::current_exception();
    }
    const std::lock_guard lock(task->mutex_);
    task->events_.finished = true;
  }).detach();
  return task;
}

void Task::add(bool is_warning, std::string_view text) {
  const std::lock_guard lock(mutex_);
  events_.messages.emplace_back(is_warning, text);
}

bool Task::add(Item item, std::size_t most_waiting) {
  std::unique_lock lock(mutex_);
  polled_.wait(lock, stop_.get_token(), [&] { return events_.items.size() < most_waiting; });
  events_.items.push_back(std::move(item));
  return !stop_.stop_requested();
}

void Task::send(std::any value) {
  const std::lock_guard lock(mutex_);
  mail_.push_back(std::move(value));
  sent_.notify_one();
}

std::vector<std::any> Task::receive(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  sent_.wait_for(lock, stop_.get_token(), patience, [&] { return !mail_.empty(); });
  return std::exchange(mail_, {});
}

bool Task::has_mail() {
  const std::lock_guard lock(mutex_);
  return !mail_.empty();
}

Events Task::poll() {
  const std::lock_guard lock(mutex_);
  polled_.notify_one();
  return std::exchange(events_, {.finished = events_.finished});
}

bool Task::finished() {
  const std::lock_guard lock(mutex_);
  return events_.finished;
}

const std::any& Task::result() const {
  if (error_) std::rethrow_exception(error_);
  return result_;
}

}  // namespace nqueens::python
