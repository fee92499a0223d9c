#pragma once

#include <optional>
#include <span>
#include <string>

namespace stagesim::tools::protocol {

/// The environment variable in which a program finds the path of the simulator's socket.
inline constexpr const char* socket_variable = "STAGESIM_SOCKET";
/// A program that may open no socket is started with a connected one, whose descriptor this variable gives.
inline constexpr const char* connection_variable = "STAGESIM_CONNECTION";

/// One end of a stream socket, over which frames of known length travel. It owns the descriptor.
class Channel {
public:
    explicit Channel(int descriptor) : descriptor_(descriptor) {}
    ~Channel();
    Channel(const Channel&) = delete;
    Channel& operator=(const Channel&) = delete;

    int descriptor() const { return descriptor_; }

    // These tell by their result whether the other end is still there.
    bool send_frame(std::string_view frame) const;
    std::optional<std::string> receive_frame() const;
    /// For bulk data, whose length both ends know.
    bool send(std::span<const std::byte> bytes) const;
    bool receive(std::span<std::byte> bytes) const;
    /// The other end gets a descriptor of its own for the same file.
    bool send_file(int file) const;
    /// Returns that descriptor, or -1.
    int receive_file() const;

private:
    int descriptor_;
};

/// These return a descriptor, or -1 with `errno` set.
int listen_at(const std::string& path);
int connect_to(const std::string& path);

} // namespace stagesim::tools::protocol
