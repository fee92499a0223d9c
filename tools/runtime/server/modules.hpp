#pragma once

#include "sim/session/prepared_kernel.hpp"
#include "tools/runtime/server/process.hpp"

#include <deque>

namespace stagesim::tools::server {

/// The kernels that a process has loaded or built.
class Modules {
public:
    /// The options must outlive this, and may change between launches.
    Modules(Process& process, const Options& options) : process_(process), options_(options) {}

    protocol::Loaded load(const protocol::LoadModule& request);
    protocol::Built build(const protocol::BuildProgram& request);
    protocol::Allocated find_variable(const protocol::FindVariable& request);
    protocol::Resources resources(const protocol::AskResources& request);

    /// Throws an Error if stagesim cannot run the kernel.
    sim::session::PreparedKernel& prepared(std::uint64_t kernel);

private:
    struct Entry {
        std::uint64_t module = 0;
        std::optional<Kernel> kernel;
        std::string problem;
        std::optional<sim::session::PreparedKernel> prepared;
    };

    /// Adds a kernel to the newest module. If `make` throws an Error, that is the kernel's problem.
    protocol::KernelDescription add(const std::string& symbol, const std::function<Kernel()>& make);

    Process& process_;
    const Options& options_;
    std::uint64_t modules_ = 0;
    std::deque<Entry> kernels_;
};

} // namespace stagesim::tools::server
