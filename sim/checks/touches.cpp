#include "sim/checks/touches.hpp"

#include <utility>

namespace stagesim::sim::checks {

TouchLog::Pen TouchRecorder::pen_for(std::uint32_t instruction, isa::ArrayId array, Touch touch) {
    const Allocation* const allocation = launch_.space[array].allocation;
    return allocation == nullptr
               ? TouchLog::Pen{}
               : touches_->pen_for(launch_.leading_location(instruction), *allocation, touch);
}

void TouchRecorder::note(const Access& access) {
    last_uses_.resize(launch_.instructions.size());
    LastUse& last = last_uses_[access.instruction];
    if (last.array != access.array) {
        const Touch plain = access.use == Use::read ? Touch::read : Touch::write;
        last = {access.array,
                pen_for(access.instruction, access.array, is_atomic(access.use) ? Touch::atomic : plain)};
    }
    if (last.pen.bytes == nullptr) {
        return;
    }
    if (access.is_dense) {
        last.pen.add(access.hull);
        return;
    }
    // Lanes that repeat or continue their neighbour's bytes are added together.
    ByteRange run{0, 0};
    for (const unsigned lane : EachLane(access.lanes)) {
        const std::uint64_t offset = access.offsets[lane];
        if (offset < run.begin || offset > run.end) {
            last.pen.add(std::exchange(run, {offset, offset}));
        }
        run.end = std::max(run.end, offset + access.bytes);
    }
    last.pen.add(run);
}

void TouchRecorder::on(const OperationStarted& event) {
    const Operation& copy = event.operation;
    if (touches_ == nullptr || !copy.is_copy()) {
        return;
    }
    for (const auto& [side, touch] :
         {std::pair(&copy.source, Touch::read), std::pair(&copy.destination, Touch::write)}) {
        for (const Pieces& run : side->footprint) {
            const TouchLog::Pen pen =
                run.is_empty() ? TouchLog::Pen{} : pen_for(copy.instruction, run.array, touch);
            for (std::uint64_t piece = 0; pen.bytes != nullptr && piece < run.count; ++piece) {
                pen.add({run.offset_of(piece), run.offset_of(piece) + run.bytes});
            }
        }
    }
}

} // namespace stagesim::sim::checks
