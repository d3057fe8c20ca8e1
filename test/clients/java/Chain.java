import chainyard.ApiException;
import chainyard.api.RunsApi;
import chainyard.model.*;

class Chain {
  public static void main(String[] arguments) throws Exception {
    var client = Connection.open();
    var runs = new RunsApi(client);

    var inputs = new Inputs().ticket("Charged twice").priority(2L).customer(new InputsCustomer().name("Ada"));
    var run = runs.runChain(new RunRequest().inputs(inputs), null, null);
    Outputs outputs = runs.getRun(run.getId(), null, null).getOutputs();
    OutputsTeam team = outputs.getTeam();
    double score = outputs.getScore();
    System.out.println("ran " + team + " " + score + " " + outputs.getTags().get(0) + " " + outputs.getContact().getEmail());

    System.out.println("chatted " + runs.chat(new ChatRequest().message("Still broken"), null, null).getOutputs().getTeam());

    try {
      runs.runChain(new RunRequest().inputs(inputs.priority(9L)), null, null);
    } catch (ApiException refusal) {
      Connection.printRefusal(client, refusal);
    }
  }
}
