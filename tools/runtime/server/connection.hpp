#pragma once

#include "tools/runtime/server/launcher.hpp"
#include "tools/runtime/server/transfers.hpp"

namespace stagesim::tools::server {

/// Serves one process of the program, which has a device of its own.
class Connection {
public:
    Connection(int descriptor, Process process) : channel_(descriptor), process_(std::move(process)) {
        channel_.send_file(commands_.allocations.shared_file());
    }

    int descriptor() const { return channel_.descriptor(); }

    /// Answers one request. Returns false if the process has gone. Throws an Error if the run cannot go on.
    bool serve();
    /// Adds the findings that need the program's end.
    void conclude(bool has_succeeded) { commands_.failures.conclude(has_succeeded); }
    /// "cudaMemcpy at scan.cu:12"; empty if no command has come.
    std::string last_command() { return last_site_ == 0 ? "" : process_.sites.describe(last_site_); }

private:
    template <std::size_t kind = 0>
    nlohmann::json answer_by_kind(std::size_t wanted, const nlohmann::json& request);

    protocol::DeviceDescription answer(const protocol::Hello& request);
    protocol::Acknowledged answer(const protocol::DefineSite& request);
    protocol::Done answer(const protocol::PlaceMark& request);
    protocol::Acknowledged answer(const protocol::Wait& request);
    protocol::Acknowledged answer(const protocol::NoteTimeRead& request);
    protocol::Acknowledged answer(const protocol::NoteHandled& request);
    protocol::Acknowledged answer(const protocol::Refuse& request);
    auto answer(const protocol::Allocate& request) { return commands_.allocations.allocate(request); }
    auto answer(const protocol::AllocateView& request) { return commands_.allocations.allocate(request); }
    auto answer(const protocol::Free& request) { return transfers_.perform(request); }
    auto answer(const protocol::Write& request) { return transfers_.perform(request); }
    auto answer(const protocol::Read& request) { return transfers_.perform(request); }
    auto answer(const protocol::Copy& request) { return transfers_.perform(request); }
    auto answer(const protocol::Fill& request) { return transfers_.perform(request); }
    auto answer(const protocol::LoadModule& request) { return launcher_.modules.load(request); }
    auto answer(const protocol::BuildProgram& request) { return launcher_.modules.build(request); }
    auto answer(const protocol::FindVariable& request) { return launcher_.modules.find_variable(request); }
    auto answer(const protocol::AskResources& request) { return launcher_.modules.resources(request); }
    auto answer(const protocol::LaunchKernel& request) { return launcher_.perform(request); }
    auto answer(const protocol::NoteFailure& request) { return commands_.failures.add(request); }

    protocol::Channel channel_;
    Process process_;
    Commands commands_{process_};
    Transfers transfers_{process_, commands_, channel_};
    Launcher launcher_{process_, commands_};
    protocol::Site last_site_ = 0;
};

} // namespace stagesim::tools::server
