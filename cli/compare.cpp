namespace roost::cli {
class CommandLine;
void add_compare_command(CommandLine& /*line*/) {}
}  // namespace roost::cli
