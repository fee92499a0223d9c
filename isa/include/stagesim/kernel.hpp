#pragma once

#include <memory>
#include <string>

namespace stagesim {

namespace isa {
struct Program;
}

/// A recorded or imported kernel. It is immutable and cheap to copy.
class Kernel {
public:
    explicit Kernel(isa::Program program);

    const std::string& name() const;
    /// The instructions as written, before any device's lowering.
    std::string listing() const;
    /// For stagesim's own modules: the type is not part of the public interface.
    const isa::Program& program() const { return *program_; }

private:
    std::shared_ptr<const isa::Program> program_;
};

} // namespace stagesim
