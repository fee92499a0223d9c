#pragma once

#include "tools/support/process/process.hpp"
#include "tools/support/process/temporary_directory.hpp"

#include <nlohmann/json.hpp>

namespace stagesim::tests {

/// A scratch folder with the kernels of these tests, in which a user types commands.
class Workspace {
public:
    Workspace();

    /// Runs a line of Bash in the folder, with stagesim on the PATH and $ROOT as the repository.
    tools::process::ProcessResult shell(const std::string& line) const;

    bool has(const std::string& name) const;
    std::string read(const std::string& name) const;
    nlohmann::json json(const std::string& name) const;
    void write(const std::string& name, const std::string& text) const;

private:
    tools::process::TemporaryDirectory folder_;
};

/// All that mirror.cl needs after the command's name.
inline const std::string mirror =
    " mirror.cl --global 128 --local 64 --arg in=iota:128 --arg out=zeros:128 --arg bias=0 ";

} // namespace stagesim::tests
