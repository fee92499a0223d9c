#pragma once

#include "tools/runtime/opencl/commands/enqueue.hpp"
#include "tools/runtime/opencl/commands/regions.hpp"

// The four ways to move bytes, which buffers and images share.
namespace stagesim::tools::icd {

/// Returns the object, and notes that it stays unwritten if the call fails.
std::shared_ptr<Memory> as_target(std::shared_ptr<Memory> memory);

/// Fails unless the submission's queue can use the object, and makes it resident.
void prepare(const Submission& submission, Memory& memory);
void require_host_may_read(const Memory& memory);
void require_host_may_write(const Memory& memory);

/// The rows that a box gives, whose address is an offset from the pointer.
client::HostRows host_rows(const void* pointer, const protocol::Box& box = {});

void enqueue_read(const Submission& submission, const Enqueueing& how, const Region& source,
                  client::HostRows target);
void enqueue_write(const Submission& submission, const Enqueueing& how, const Region& target,
                   client::HostRows source);
void enqueue_copy(const Submission& submission, cl_command_type type, const Region& source,
                  const Region& target);
void enqueue_fill(const Submission& submission, cl_command_type type, const Region& target,
                  const std::string& pattern);

} // namespace stagesim::tools::icd
