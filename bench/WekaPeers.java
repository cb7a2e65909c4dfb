import java.io.BufferedReader;
import java.io.FileReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import weka.classifiers.Classifier;
import weka.classifiers.rules.JRip;
import weka.classifiers.rules.PART;
import weka.classifiers.trees.J48;
import weka.core.Instances;

/**
 * Weka's rule and tree learners, with their default settings, for classifiers.py.
 *
 * <p>Each line of input names a learner and three ARFF files, separated by tabs: to learn from, to
 * test on, and to test on blanked. Each line of output has the two accuracies, the conditions, and
 * the CPU seconds of learning. One process serves them all, so that Java's warm-up is paid once.
 */
public class WekaPeers {
  static Instances read(String path) throws Exception {
    try (FileReader reader = new FileReader(path)) {
      Instances rows = new Instances(reader);
      rows.setClassIndex(rows.numAttributes() - 1);
      return rows;
    }
  }

  static double accuracy(Classifier model, Instances rows) throws Exception {
    double right = 0;
    for (int row = 0; row < rows.numInstances(); row++) {
      if (model.classifyInstance(rows.instance(row)) == rows.instance(row).classValue()) right++;
    }
    return right / rows.numInstances();
  }

  // A tree has a condition on each branch. The lists print each of theirs with a column's name.
  static double conditions(Classifier model) {
    if (model instanceof J48 tree) return tree.measureTreeSize() - 1;
    return model.toString().split("column_", -1).length - 1;
  }

  public static void main(String[] arguments) throws Exception {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = requests.readLine()) != null; ) {
      String[] words = line.split("\t");
      Classifier model =
          switch (words[0]) {
            case "JRip" -> new JRip();
            case "PART" -> new PART();
            default -> new J48();
          };
      Instances training = read(words[1]);
      long start = threads.getCurrentThreadCpuTime();
      model.buildClassifier(training);
      double seconds = (threads.getCurrentThreadCpuTime() - start) / 1e9;
      double whole = accuracy(model, read(words[2]));
      double blanked = accuracy(model, read(words[3]));
      System.out.println(whole + " " + blanked + " " + conditions(model) + " " + seconds);
    }
  }
}
