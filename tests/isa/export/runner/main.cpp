// Runs a random kernel on OpenCL: opencl_runner SOURCE FOLDER. The buffers come from FOLDER, and go back
// there.
#include "isa/export/snippets/host_arguments.inl"
#include "isa/export/snippets/host_opencl.inl"
#include "tests/isa/export/random_launch.hpp"

#include <iterator>

int main(int count, char** words) {
    host::require(count == 3, "usage: opencl_runner SOURCE FOLDER");
    std::vector<host::Argument> arguments;
    for (const char* name : random_buffers) {
        std::ifstream file(std::string(words[2]) + "/" + name + ".bin", std::ios::binary);
        arguments.push_back({host::Argument::buffer, name, {std::istreambuf_iterator<char>(file), {}}});
    }
    const host::Launch launch{{random_items, 1, 1}, {random_group_items, 1, 1}};
    host::report(host::run(words[1], "random_kernel", "", launch, arguments), arguments, words[2]);
}
