// Measures a collection on other threads, a little ahead of the caller who takes the reports.
#include <condition_variable>
#include <deque>
#include <future>

#include "app/batch/batch.h"
#include "app/operations/measure.h"
#include "app/options/mesh_options.h"
#include "app/options/selection_options.h"
#include "core/interruption.h"
#include "integrations/python/native/call.h"
#include "report/rule.h"

namespace meshgauge::python {
namespace {

class ReportStream final : public Held, BatchObserver {
 public:
  explicit ReportStream(const Call& call) {
    FileSelection selection;
    call.parse([&](CLI::App& parser) {
      report_.bind(parser, print_notice);
      bind_selection(parser, selection);
      mesh_.bind(parser);
    });
    rules_ = parse_rules(report_.where);
    for (const Rule& rule : rules_) rule.field().add_to(report_.request);
    found = find_files(selection, {}, mesh_.load);
    running_ = std::async(std::launch::async, [this] { run(); });
  }

  ReportStream(const ReportStream&) = delete;
  ReportStream& operator=(const ReportStream&) = delete;
  ~ReportStream() override { end(); }

  // Nothing after the last.
  std::optional<std::string> next() {
    std::unique_lock lock(mutex_);
    while (!changed_.wait_for(lock, std::chrono::milliseconds(20),
                              [&] { return has_ended_ || !ready_.empty(); })) {
      lock.unlock();
      InterruptionScope::stop_if_asked();
      lock.lock();
    }
    if (ready_.empty()) {
      lock.unlock();
      if (running_.valid()) running_.get();
      return std::nullopt;
    }
    std::string text = std::move(ready_.front());
    ready_.pop_front();
    changed_.notify_all();
    return text;
  }

  FoundFiles found;

 private:
  void run() {
    const auto ends = [](ReportStream* stream) { stream->end(); };
    const std::unique_ptr<ReportStream, decltype(ends)> at_last(this, ends);
    Engine engine(mesh_.device);
    const auto render = [this](const Report& report) {
      return Outcome{report.error || meets_all(rules_, report) ? json_text(report) : ""};
    };
    measuring_batch(engine, mesh_.load, report_.request, render).run(found.jobs, *this);
  }

  void end() {
    const std::scoped_lock lock(mutex_);
    has_ended_ = true;
    changed_.notify_all();
  }

  void take(std::span<const Job> /*jobs*/, std::span<const Outcome> outcomes) override {
    constexpr size_t kMaxReady = 1024;
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return has_ended_ || ready_.size() < kMaxReady; });
    for (const Outcome& outcome : outcomes) {
      if (!outcome.text.empty()) ready_.push_back(outcome.text);
    }
    changed_.notify_all();
  }

  bool wants_to_go_on() override {
    const std::scoped_lock lock(mutex_);
    return !has_ended_;
  }

  ReportOptions report_;
  MeshOptions mesh_;
  std::vector<Rule> rules_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::string> ready_;
  bool has_ended_ = false;
  std::future<void> running_;  // Last, so that it is waited for before the rest goes.
};

}  // namespace

Reply start_reports(const Call& call) {
  auto stream = std::make_unique<ReportStream>(call);
  const Json passed_over = stream->found.describe_passed_over();
  return {passed_over, std::move(stream)};
}

Reply next_report(const Call& call) {
  Reply reply;
  if (auto text = call.held_at<ReportStream>(0).next()) reply.json = std::move(*text);
  return reply;
}

}  // namespace meshgauge::python
