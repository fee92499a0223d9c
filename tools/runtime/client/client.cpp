#include "tools/runtime/client/client.hpp"

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>

namespace stagesim::tools::client {
namespace {

/// Enough to get past the runtime's own frames and those of a wrapper such as opencl.hpp.
constexpr int most_frames = 20;
constexpr int status_cannot_run = 2;

[[noreturn]] void end_without_simulator() {
    std::fflush(nullptr);
    _exit(status_cannot_run);
}

void require(bool is_connected) {
    if (!is_connected) {
        end_without_simulator();
    }
}

int connect_to_simulator() {
    if (const char* const inherited = std::getenv(protocol::connection_variable)) {
        return std::stoi(inherited);
    }
    const char* const path = std::getenv(protocol::socket_variable);
    const int descriptor = path == nullptr ? -1 : protocol::connect_to(path);
    if (descriptor < 0) {
        std::fputs("stagesim: this program found no simulator: start it with 'stagesim exec'\n", stderr);
        end_without_simulator();
    }
    return descriptor;
}

const char* main_program() {
    // A confined program has no /proc, and is started by its full path.
    const bool is_confined = std::getenv(protocol::connection_variable) != nullptr;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return is_confined ? reinterpret_cast<const char*>(getauxval(AT_EXECFN)) : "/proc/self/exe";
}

const link_map* binary_of(const void* code) {
    Dl_info symbol;
    link_map* binary = nullptr;
    return dladdr1(code, &symbol, reinterpret_cast<void**>(&binary), RTLD_DL_LINKMAP) != 0 ? binary : nullptr;
}

std::vector<protocol::Frame> frames_outside_runtime(const std::vector<void*>& returns) {
    const link_map* const runtime = binary_of(reinterpret_cast<void*>(&binary_of));
    std::vector<protocol::Frame> frames;
    for (const void* const address : returns) {
        const link_map* const binary = binary_of(address);
        if (binary != nullptr && binary != runtime) {
            const bool is_main_program = *binary->l_name == '\0';
            std::error_code ignored;
            frames.push_back(
                {std::filesystem::canonical(is_main_program ? main_program() : binary->l_name, ignored),
                 reinterpret_cast<std::uintptr_t>(address) - binary->l_addr});
        }
    }
    return frames;
}

/// Calls `move` with each piece of the host's rows, in order. Rows that lie back to back are one piece.
template <class Mover>
void for_each_piece(const protocol::Box& box, HostRows rows, Mover move) {
    const bool is_packed = (box.rows == 1 || rows.row_pitch == box.row_bytes) &&
                           (box.slices == 1 || rows.slice_pitch == box.row_bytes * box.rows);
    auto* const start = static_cast<std::byte*>(rows.start);
    if (is_packed) {
        move(std::span(start, packed_bytes(box)));
        return;
    }
    protocol::for_each_row({0, box.row_bytes, box.rows, box.slices, rows.row_pitch, rows.slice_pitch},
                           [&](std::uint64_t offset) { move(std::span(start + offset, box.row_bytes)); });
}

/// The system would answer a bad pointer with an error code. Touching each page makes it the program's crash.
void touch(std::span<std::byte> bytes, bool writes) {
    constexpr std::size_t page_bytes = 4096;
    for (std::size_t offset = 0; !bytes.empty() && offset < bytes.size() + page_bytes; offset += page_bytes) {
        volatile std::byte& byte = bytes[std::min(offset, bytes.size() - 1)];
        const std::byte value = byte;
        if (writes) {
            byte = value;
        }
    }
}

void* host_pointer(protocol::Address address) {
    return reinterpret_cast<void*>(address); // NOLINT(performance-no-int-to-ptr)
}

} // namespace

bool Client::has_simulator() {
    return std::getenv(protocol::socket_variable) != nullptr;
}

Client::Client(bool is_cuda) : channel_(connect_to_simulator()) {
    device_ = ask(protocol::Hello{is_cuda});
}

void Client::send_numbered(std::size_t kind, nlohmann::json request) {
    // The run may end during any request, and the program's output must not be lost then.
    std::fflush(stdout);
    require(channel_.send_frame(protocol::pack(nlohmann::json::array({kind, std::move(request)}))));
}

nlohmann::json Client::receive() {
    const std::optional<std::string> frame = channel_.receive_frame();
    if (!frame) {
        end_without_simulator();
    }
    return nlohmann::json::from_msgpack(*frame);
}

protocol::Site Client::site(const char* call) {
    std::vector<void*> returns(most_frames);
    returns.resize(backtrace(returns.data(), most_frames));
    const std::scoped_lock lock(mutex_);
    const auto [entry, is_new] = sites_.try_emplace({call, returns}, sites_.size() + 1);
    if (is_new) {
        ask(protocol::DefineSite{call, frames_outside_runtime(returns)});
    }
    return entry->second;
}

protocol::Done Client::write(const protocol::Write& request, HostRows source) {
    for_each_piece(request.target, source, [](std::span<std::byte> piece) { touch(piece, false); });
    const std::scoped_lock lock(mutex_);
    send(request);
    for_each_piece(request.target, source,
                   [&](std::span<std::byte> piece) { require(channel_.send(piece)); });
    return receive();
}

protocol::Done Client::read(const protocol::Read& request, HostRows target) {
    for_each_piece(request.source, target, [](std::span<std::byte> piece) { touch(piece, true); });
    const std::scoped_lock lock(mutex_);
    send(request);
    for_each_piece(request.source, target,
                   [&](std::span<std::byte> piece) { require(channel_.receive(piece)); });
    return receive();
}

protocol::Address Client::allocate(const protocol::Allocate& request) {
    const std::scoped_lock lock(mutex_);
    const protocol::Allocated allocated = ask(request);
    if (!request.is_host_visible || allocated.address == 0) {
        return allocated.address;
    }
    const std::uint64_t bytes = std::max<std::uint64_t>(request.bytes, 1);
    const void* const mapped =
        mmap(host_pointer(allocated.address), bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED_NOREPLACE,
             shared_file_, static_cast<off_t>(allocated.file_offset));
    if (mapped == MAP_FAILED) {
        ask(protocol::Free{.address = allocated.address});
        return 0;
    }
    mapped_[allocated.address] = bytes;
    return allocated.address;
}

protocol::Done Client::free(const protocol::Free& request) {
    const std::scoped_lock lock(mutex_);
    if (const auto mapping = mapped_.extract(request.address)) {
        munmap(host_pointer(request.address), mapping.mapped());
    }
    return ask(request);
}

} // namespace stagesim::tools::client
