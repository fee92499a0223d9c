#pragma once

#include <stagesim/arguments.hpp>
#include <stagesim/kernel.hpp>
#include <stagesim/options.hpp>
#include <stagesim/report.hpp>

#include <memory>

namespace stagesim {

/// What is done with a launch.
enum class Task {
    /// Runs every work-item with all checks on. The memory then holds the kernel's results.
    check,
    /// Predicts stalls and time, perhaps from a sample of the work-groups. The memory is left as it was.
    profile,
    /// Checks, then profiles from the original inputs if the kernel can finish. The memory then holds the
    /// kernel's results.
    run,
};

namespace detail {
/// One launch, in a Session that keeps nothing for a later one.
Report launch_once(const Kernel& kernel, const Arguments& arguments, const Options& options, Task task);
} // namespace detail

/// A device with memory, on which kernels run one after the other. A fault of a kernel is a finding in the
/// report. Whatever keeps a call from being carried out throws an Error, and leaves the memory as it was. One
/// thread at a time may use a session.
class Session {
public:
    /// The options apply to every launch.
    explicit Session(Options options = {});
    ~Session();
    Session(Session&&) noexcept;
    Session& operator=(Session&&) noexcept;

    /// Allocates a buffer of zeros. Findings use `name` if a kernel reaches the buffer through a stored
    /// pointer rather than an argument.
    template <class Element>
    Buffer<Element> allocate(std::size_t count, std::string name = {}) {
        return {allocate_bytes(count, sizeof(Element), std::move(name)), count};
    }

    /// Allocates a buffer and copies `contents` into it.
    template <class Element>
    Buffer<Element> allocate(const std::vector<Element>& contents, std::string name = {}) {
        const Buffer<Element> buffer = allocate<Element>(contents.size(), std::move(name));
        write(buffer, contents);
        return buffer;
    }

    /// A variable in global or constant memory that the kernel uses, such as CUDA's `__constant__ float
    /// weights[9]`.
    template <class Element>
    Buffer<Element> variable(const Kernel& kernel, std::string_view name) {
        const auto [pointer, count] = find_variable(kernel, name, sizeof(Element));
        return {pointer, count};
    }

    /// Sets the first elements of the buffer.
    template <class Element>
    void write(const Buffer<Element>& buffer, std::type_identity_t<std::span<const Element>> contents) {
        write_bytes(buffer.pointer_, std::as_bytes(contents));
    }

    template <class Element>
    std::vector<Element> read(const Buffer<Element>& buffer) const {
        std::vector<Element> contents(buffer.size());
        read_bytes(buffer.pointer_, std::as_writable_bytes(std::span(contents)));
        return contents;
    }

    /// Calling this is optional: the session frees all remaining buffers when it ends.
    template <class Element>
    void free(const Buffer<Element>& buffer) {
        free_bytes(buffer.pointer_);
    }

    /// Runs a kernel, and returns the report of this launch alone. Memory for arguments other than Buffers
    /// lasts only for the launch. If the kernel cannot finish, the memory is left as it was.
    Report launch(const Kernel& kernel, const Launch& launch, const Arguments& arguments = {},
                  Task task = Task::check);
    /// Like `launch`, with the size from Options::launch or else from the kernel's default launch.
    Report launch_as_declared(const Kernel& kernel, const Arguments& arguments = {}, Task task = Task::check);

    /// The merged report of all launches so far. Each finding appears once, however often its kernel ran.
    Report report() const;

private:
    friend Report detail::launch_once(const Kernel&, const Arguments&, const Options&, Task);

    detail::DevicePointer allocate_bytes(std::size_t count, std::size_t element_bytes, std::string name);
    std::pair<detail::DevicePointer, std::size_t> find_variable(const Kernel& kernel, std::string_view name,
                                                                std::size_t element_bytes);
    void write_bytes(const detail::DevicePointer& pointer, std::span<const std::byte> bytes);
    void read_bytes(const detail::DevicePointer& pointer, std::span<std::byte> bytes) const;
    void free_bytes(const detail::DevicePointer& pointer);

    struct State;
    std::unique_ptr<State> state_;
};

} // namespace stagesim
