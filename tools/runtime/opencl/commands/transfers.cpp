#include "tools/runtime/opencl/commands/transfers.hpp"

namespace stagesim::tools::icd {

std::shared_ptr<Memory> as_target(std::shared_ptr<Memory> memory) {
    Call::current().will_write(memory->address);
    return memory;
}

void prepare(const Submission& submission, Memory& memory) {
    require_same_context(*find<Queue>(submission.queue), memory);
    memory.make_resident();
}

void require_host_may_read(const Memory& memory) {
    require((memory.flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)) == 0, CL_INVALID_OPERATION,
            "the memory object's flags do not let the host read it");
}

void require_host_may_write(const Memory& memory) {
    require((memory.flags & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)) == 0, CL_INVALID_OPERATION,
            "the memory object's flags do not let the host write it");
}

client::HostRows host_rows(const void* pointer, const protocol::Box& box) {
    require(pointer != nullptr, CL_INVALID_VALUE, "the host pointer is null");
    return {static_cast<std::byte*>(const_cast<void*>(pointer)) + box.address, box.row_pitch,
            box.slice_pitch};
}

void enqueue_read(const Submission& submission, const Enqueueing& how, const Region& source,
                  client::HostRows target) {
    prepare(submission, *source.memory);
    require_host_may_read(*source.memory);
    enqueue(submission, how, [=](const protocol::Command& command) {
        return simulator().read({command, source.box}, target);
    });
}

void enqueue_write(const Submission& submission, const Enqueueing& how, const Region& target,
                   client::HostRows source) {
    prepare(submission, *target.memory);
    require_host_may_write(*target.memory);
    enqueue(submission, how, [=](const protocol::Command& command) {
        return simulator().write({command, target.box}, source);
    });
}

void enqueue_copy(const Submission& submission, cl_command_type type, const Region& source,
                  const Region& target) {
    prepare(submission, *source.memory);
    prepare(submission, *target.memory);
    require(!overlap(source, target), CL_MEM_COPY_OVERLAP, "the source and the destination overlap");
    enqueue(submission, {type}, [=](const protocol::Command& command) {
        return simulator().ask(protocol::Copy{command, source.box, target.box});
    });
}

void enqueue_fill(const Submission& submission, cl_command_type type, const Region& target,
                  const std::string& pattern) {
    prepare(submission, *target.memory);
    enqueue(submission, {type}, [=](const protocol::Command& command) {
        return simulator().ask(protocol::Fill{command, target.box, pattern});
    });
}

} // namespace stagesim::tools::icd
