import chainyard.api.*;
import chainyard.model.*;
import java.io.File;
import java.nio.file.Files;
import java.util.Locale;

class Improve {
  public static void main(String[] arguments) throws Exception {
    Locale.setDefault(Locale.ROOT);
    var client = Connection.open();
    var evaluation = new EvaluationApi(client);
    var greeter = new BatchRequestChain("greeter");

    var dataset = evaluation.putDataset("greetings", new File("files/greetings.csv"), null);
    System.out.println("uploaded cases " + dataset.getCases());

    var batch = evaluation.startBatch(new BatchRequest().chain(greeter).dataset("greetings"), null, null);
    batch = evaluation.getBatch(batch.getId(), 60_000, null);
    System.out.printf("measured %s %.2f%n", batch.getStatus(), batch.getScores().get("match").getMean());
    var result = evaluation.listBatchResults(batch.getId(), null, null, null, null, null, null).getData().get(0);
    var score = result.getScores().get("match").getScore();
    System.out.printf("scored %s %s %.2f%n", result.getInputs().get("input"), result.getText(), score);

    var budget = new OptimizationRequestBudget().maxModelCalls(60);
    var request = new OptimizationRequest().chain(greeter).dataset("greetings").budget(budget);
    var optimization = evaluation.getOptimization(evaluation.startOptimization(request, null, null).getId(), 60_000, null);
    System.out.println("optimized " + optimization.getStatus() + " " + optimization.getSpec().get("type"));

    var rating = new FeedbackRequest().score(new FeedbackRequestScore(0.25)).comment("Curt");
    var feedback = new RunsApi(client).giveFeedback(result.getRunId(), rating, null);
    System.out.println("rated " + feedback.getScore() + " " + feedback.getComment());

    var split = new AliasRequest().version(1).canary(new Canary().version(2).percent(12.5));
    var canary = new ChainsApi(client).putAlias("greeter", "prod", split, null).getCanary();
    System.out.println("canary " + canary.getVersion() + " " + canary.getPercent());

    var files = new FilesApi(client);
    var returns = new File("files/returns.md");
    var content = files.getFileContent(files.uploadFile(returns, "returns.md", null, null).getId(), null, null);
    System.out.println("downloaded " + Files.readString(content.toPath()).strip());

    var knowledge = new KnowledgeApi(client);
    knowledge.putKnowledgeBase("shop", null, new KnowledgeSettings().embeddingModel("none"));
    knowledge.putDocument("shop", "returns.md", returns, null, null);
    var found = knowledge.searchKnowledge("shop", new SearchRequest().query("mugs"), null);
    System.out.println("found " + found.getData().get(0).getContent());
  }
}
