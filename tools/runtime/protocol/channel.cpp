#include "tools/runtime/protocol/channel.hpp"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <cstring>

namespace stagesim::tools::protocol {
namespace {

/// No frame is this long, so a longer one means that the program has overwritten its own runtime.
constexpr std::uint64_t longest_frame = std::uint64_t{1} << 31;

template <class Byte, class Transfer>
bool transfer_all(std::span<Byte> bytes, Transfer transfer) {
    while (!bytes.empty()) {
        const ssize_t done = transfer(bytes);
        if (done == 0 || (done < 0 && errno != EINTR)) {
            return false;
        }
        bytes = bytes.subspan(done < 0 ? 0 : done);
    }
    return true;
}

int open_socket(const std::string& path, int (*attach)(int, const sockaddr*, socklen_t)) {
    sockaddr_un address{.sun_family = AF_UNIX};
    if (path.size() >= sizeof address.sun_path) {
        errno = ENAMETOOLONG;
        return -1;
    }
    path.copy(address.sun_path, path.size());
    const int descriptor = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (descriptor >= 0 && attach(descriptor, reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) {
        close(descriptor);
        return -1;
    }
    return descriptor;
}

/// One byte, with room for a descriptor to travel beside it.
struct FileMessage {
    char byte = 0;
    iovec data{&byte, 1};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
    msghdr header{
        .msg_iov = &data, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
};

} // namespace

Channel::~Channel() {
    close(descriptor_);
}

bool Channel::send(std::span<const std::byte> bytes) const {
    return transfer_all(
        bytes, [&](auto rest) { return ::send(descriptor_, rest.data(), rest.size(), MSG_NOSIGNAL); });
}

bool Channel::receive(std::span<std::byte> bytes) const {
    return transfer_all(bytes, [&](auto rest) { return recv(descriptor_, rest.data(), rest.size(), 0); });
}

bool Channel::send_frame(std::string_view frame) const {
    const std::uint64_t length = frame.size();
    std::string whole(reinterpret_cast<const char*>(&length), sizeof length);
    whole += frame;
    return send(std::as_bytes(std::span(whole)));
}

std::optional<std::string> Channel::receive_frame() const {
    std::uint64_t length = 0;
    if (!receive(std::as_writable_bytes(std::span(&length, 1))) || length > longest_frame) {
        return std::nullopt;
    }
    std::string frame(length, '\0');
    return receive(std::as_writable_bytes(std::span(frame))) ? std::optional(std::move(frame)) : std::nullopt;
}

bool Channel::send_file(int file) const {
    FileMessage message;
    cmsghdr* const part = CMSG_FIRSTHDR(&message.header);
    *part = {CMSG_LEN(sizeof file), SOL_SOCKET, SCM_RIGHTS};
    std::memcpy(CMSG_DATA(part), &file, sizeof file);
    return sendmsg(descriptor_, &message.header, MSG_NOSIGNAL) == 1;
}

int Channel::receive_file() const {
    FileMessage message;
    int file = -1;
    if (TEMP_FAILURE_RETRY(recvmsg(descriptor_, &message.header, MSG_CMSG_CLOEXEC)) == 1 &&
        CMSG_FIRSTHDR(&message.header) != nullptr) {
        std::memcpy(&file, CMSG_DATA(CMSG_FIRSTHDR(&message.header)), sizeof file);
    }
    return file;
}

int listen_at(const std::string& path) {
    return open_socket(path, [](int descriptor, const sockaddr* address, socklen_t size) {
        return bind(descriptor, address, size) == 0 ? listen(descriptor, SOMAXCONN) : -1;
    });
}

int connect_to(const std::string& path) {
    return open_socket(path, connect);
}

} // namespace stagesim::tools::protocol
