#include "sim/checks/checked_launch.hpp"
#include "sim/memory/snapshot.hpp"
#include "sim/trials/history/inspect.hpp"
#include "sim/trials/history/watch.hpp"

#include <fmt/format.h>

namespace stagesim::sim::history {
namespace {

class WriteWatcher final : public machine::Observer {
public:
    struct Write {
        std::uint64_t group = 0;
        machine::Actor actor = 0;
        std::uint32_t instruction = 0;
    };

    WriteWatcher(isa::ArrayId array, std::uint64_t offset) : array_(array), offset_(offset) {}

    void on_step(const machine::Step& /*step*/) override {}

    void on_event(std::uint64_t group, const machine::Event& event) override {
        if (const auto* const made = std::get_if<machine::MemoryAccess>(&event)) {
            see(group, made->access);
        } else if (const auto* const started = std::get_if<machine::OperationStarted>(&event);
                   started != nullptr && started->operation.is_copy()) {
            see(group, started->operation);
        }
    }

    std::optional<Write> last;

private:
    void see(std::uint64_t group, const memory::Access& access) {
        for (const unsigned lane :
             memory::EachLane(access.array == array_ && writes(access.use) ? access.lanes : 0)) {
            if (offset_ - access.offsets[lane] < access.bytes) {
                last = {group, access.first_item + lane, access.instruction};
            }
        }
    }

    void see(std::uint64_t group, const machine::Operation& copy) {
        for (const memory::Pieces& run : copy.destination.footprint) {
            for (std::uint64_t piece = 0; run.array == array_ && piece < run.count; ++piece) {
                if (offset_ - run.offset_of(piece) < run.bytes) {
                    last = {group, copy.destination.queue, copy.instruction};
                }
            }
        }
    }

    isa::ArrayId array_;
    std::uint64_t offset_;
};

} // namespace

void name_last_writer(const isa::Program& program, const launch::Invocation& invocation,
                      const machine::ExecutionOptions& execution, Finding& finding) {
    const decoding::Executable executable(program);
    const checks::CheckedLaunch launch(executable, invocation);
    const ArrayElement& element = *finding.witness.element;
    const auto declared = std::ranges::find(program.arrays, element.array, &isa::Array::name);
    if (declared == program.arrays.end()) {
        return;
    }
    const std::uint64_t address =
        launch.space.relocate(isa::base_address(declared - program.arrays.begin())) + element.byte_offset;
    WriteWatcher watcher(launch.space.position_of(address), isa::offset_of(address));
    const memory::Rollback to_inputs(*invocation.memory);
    checks::observe_launch(executable, invocation, execution, {}, watcher);
    if (!watcher.last) {
        finding.explanation = "Nothing wrote it. " + finding.explanation;
        return;
    }
    const auto [group, actor, instruction] = *watcher.last;
    const bool is_copy = machine::actors::is_copy(actor);
    Participant writer{.location =
                           launch.location(launch.leading_location(instruction), is_copy ? "copy" : "write"),
                       .group = launch::coordinates(group, launch.range.groups())};
    if (!is_copy) {
        writer.work_item = launch::coordinates(actor, launch::group_size(launch.range, group));
    }
    finding.explanation =
        fmt::format("It was written by {}{}, on line {}. {}", is_copy ? "a copy of " : "",
                    launch.actor_name(group, actor), writer.location.line, finding.explanation);
    finding.locations = {writer.location};
    finding.witness.participants = {std::move(writer)};
}

} // namespace stagesim::sim::history
