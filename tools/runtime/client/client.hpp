#pragma once

#include "tools/runtime/protocol/channel.hpp"
#include "tools/runtime/protocol/messages.hpp"

#include <map>
#include <mutex>

namespace stagesim::tools::client {

/// Rows in the host's memory, as many and as long as those of the Box that goes with them.
struct HostRows {
    void* start = nullptr;
    std::uint64_t row_pitch = 0;
    std::uint64_t slice_pitch = 0;
};

/// A runtime's connection to the simulator. If that has gone, a call ends the process. Threads may share it.
class Client {
public:
    /// Whether `stagesim exec` started this process, or one of its ancestors.
    static bool has_simulator();

    explicit Client(bool is_cuda);

    const protocol::DeviceDescription& device() const { return device_; }

    /// Where the program is calling this function of the API from. It unwinds the stack, so ask once for each
    /// call.
    protocol::Site site(const char* call);

    /// For all requests but Write and Read.
    template <class Request>
    typename Request::Reply ask(const Request& request) {
        const std::scoped_lock lock(mutex_);
        send(request);
        return receive();
    }

    // A bad host pointer crashes the program in these, as it does with a real driver.
    protocol::Done write(const protocol::Write& request, HostRows source);
    protocol::Done read(const protocol::Read& request, HostRows target);

    /// Allocates, and maps host-visible memory at its address. Returns 0 if the memory is used up.
    protocol::Address allocate(const protocol::Allocate& request);
    /// Frees, and unmaps host-visible memory.
    protocol::Done free(const protocol::Free& request);

private:
    template <class Request>
    void send(const Request& request) {
        send_numbered(protocol::Request(std::in_place_type<Request>).index(), request);
    }
    void send_numbered(std::size_t kind, nlohmann::json request);
    nlohmann::json receive();

    std::recursive_mutex mutex_;
    protocol::Channel channel_;
    /// It holds the memory which the host can reach too.
    int shared_file_ = channel_.receive_file();
    protocol::DeviceDescription device_;
    std::map<std::pair<std::string, std::vector<void*>>, protocol::Site> sites_;
    /// The sizes of the host-visible allocations.
    std::map<protocol::Address, std::uint64_t> mapped_;
};

} // namespace stagesim::tools::client
