#pragma once

#include "tools/lab/answers/workshop.hpp"
#include "tools/lab/sandbox/sandbox.hpp"

namespace stagesim::tools::sandbox {

/// Compiles a copy of each answer in isolation, through `stagesim worker compile`, and verifies the programs
/// that come back.
class IsolatedWorkshop final : public answers::Workshop {
public:
    explicit IsolatedWorkshop(Isolation isolation) : isolation_(std::move(isolation)) {}

    std::vector<Kernel> compile(const course::Lab& lab, const std::filesystem::path& answer,
                                unsigned cuda_target) const override;

private:
    std::vector<std::string> command_prefix(const std::filesystem::path& folder) const override;

    Isolation isolation_;
};

/// The isolated side of that. It answers as isa/serialization/exit_status.hpp says, and returns the exit
/// status; for a DSL file, the process becomes the recording program.
int hand_over_kernels(const std::filesystem::path& file, const std::vector<std::string>& names,
                      unsigned cuda_target);

} // namespace stagesim::tools::sandbox
