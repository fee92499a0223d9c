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
    /// Checks, then profiles from the original inputs if the kernel can finish. The memory then holds its
    /// results.
    run,
};

/// A device with memory, on which kernels run one after the other. A fault of a kernel is a finding in the
/// report. Whatever keeps a call from being carried out throws an Error, and leaves the memory as it was. One
/// thread at a time may use a session.
class Session {
public:
    /// They hold for every launch.
    explicit Session(Options options = {});
    ~Session();
    Session(Session&&) noexcept;
    Session& operator=(Session&&) noexcept;

    /// Of zeros. Findings use the name where a kernel reaches the buffer other than as an argument.
    template <class Element>
    Buffer<Element> allocate(std::size_t count, std::string name = {}) {
        return {allocate_bytes(count, sizeof(Element), std::move(name)), count};
    }

    /// With these contents.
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

    /// Optional: the session frees what is left when it ends.
    template <class Element>
    void free(const Buffer<Element>& buffer) {
        free_bytes(buffer.pointer_);
    }

    /// Runs a kernel, and gives the report of this launch alone. Arguments that are no Buffer last as long as
    /// the launch. If the kernel cannot finish, the memory is left as it was.
    Report launch(const Kernel& kernel, const Launch& launch, const Arguments& arguments = {},
                  Task task = Task::check);
    /// The same with the launch of the options, or else the one that the kernel declares.
    Report launch_as_declared(const Kernel& kernel, const Arguments& arguments = {}, Task task = Task::check);

    /// Of all launches so far. A finding stands once, however often its kernel ran.
    Report report() const;

private:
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
