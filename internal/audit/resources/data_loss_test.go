package resources_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/resources"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestDataThatAPlanDestroys(t *testing.T) {
	t.Parallel()
	for _, engine := range []string{acctest.ReferenceTerraform, acctest.ReferenceTofu} {
		t.Run(engine, func(t *testing.T) {
			w := workspace(t, engine, "aws", "destroyed")
			var resources []string
			store := func(in, typeName, name string, instances ...string) {
				resources = append(resources,
					fmt.Sprintf(`{"module": %q, "mode": "managed", "type": %q, "name": %q, "instances": [%s],
					"provider": "provider[\"%s/hashicorp/aws\"]"}`, in, typeName, name, strings.Join(instances, ","), w.Engine.Host()))
			}
			object := func(settings, attributes string) string {
				return fmt.Sprintf(`{%s "attributes": {"id": "x", "region": "us-east-1", %s}}`, settings, attributes)
			}
			store("module.app.module.store.module.db", "aws_db_instance", "this",
				object(`"schema_version": 2,`, `"identifier": "app", "db_name": "CANARY", "instance_class": "db.t3.micro"`))
			store("module.files", "aws_s3_bucket", "this", object("", `"bucket": "files", "force_destroy": true`))
			store("", "aws_sqs_queue", "jobs", object(`"index_key": 0,`, `"name": "jobs-0", "fifo_queue": false`),
				object(`"index_key": 1,`, `"name": "jobs-1"`))
			store("", "aws_cloudwatch_log_group", "app", object("", `"name": "CANARY"`))
			store("", "aws_cloudwatch_log_group", "trail", object("", `"name": "old", "retention_in_days": 7`))
			store("", "aws_sns_topic", "empty", object("", `"name": "empty"`))
			w.Write("terraform.tfstate", `{"version": 4, "resources": [`+strings.Join(resources, ",")+"]}")
			parsed := savePlan(t, w, "-refresh=false", "-var=group=CANARY2")

			var got []string
			for _, found := range audit.Plan(parsed, w.Dir, audit.Request{}).Findings {
				got = append(got, fmt.Sprintf("%s %s %s:%d %s", found.Code, found.Address, found.Range.Filename,
					found.Range.Start.Line, found.Replaces))
			}
			if difference := cmp.Diff([]string{
				"data-loss aws_cloudwatch_log_group.app main.tf:33 ", "data-loss aws_cloudwatch_log_group.trail :0 ",
				"data-loss aws_sqs_queue.jobs[1] main.tf:19 ",
				"data-loss module.app.module.store.module.db.aws_db_instance.this main.tf:11 ",
				"looks-moved module.files.aws_s3_bucket.this main.tf:14 data-loss",
			}, got); difference != "" {
				t.Errorf("-want +got:\n%s", difference)
			}
			w.Guard("audit", "-plan", "plan.json").OK().Hides("CANARY").Shows(
				"A change of db_name forces that", "module.app.module.store.module.db.var.name app/store/main.tf line 7",
				"Data is at stake", "The block aws_cloudwatch_log_group.trail is gone",
				"aws_cloudwatch_log_group.audit is like it, but has another name",
				"The count of aws_sqs_queue.jobs no longer gives")
			w.Guard("audit", "-plan", "plan.json", "-ignore", "looks-moved").OK().Shows("The block module.files is gone")
			w.Guard("moved", "plan.json").OK().Shows("from = module.files", "has another name", "Wrote 1 moved block")
		})
	}
}

func TestATaintedObjectLosesItsData(t *testing.T) {
	t.Parallel()
	tainted := change(`"delete", "create"`, "aws_s3_bucket.a", `"bucket": "a"`, `"bucket": "a"`)
	tainted = strings.Replace(tainted, `"change"`, `"action_reason": "replace_because_tainted", "change"`, 1)
	found := audit.Plan(read(t, planOf(t, tainted)), t.TempDir(), audit.Request{}).Findings
	if len(found) != 1 || found[0].Code != resources.CodeDataLoss || !strings.Contains(found[0].Detail, "It is tainted") {
		t.Errorf("got %q", found.Messages())
	}
}

func TestOnlyDataThatGoesWithItsObjectIsLost(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		typeName, before, after string
		isLost                  bool
	}{
		{"aws_cloudwatch_log_group", `"skip_destroy": true`, "", false},
		{"aws_cloudwatch_log_group", `"skip_destroy": false`, "", true},
		{"aws_cloudwatch_log_group", `"skip_destroy": null`, "", true},
		// The provider destroys the old object by its own arguments, and not by those of the new one.
		{"aws_cloudwatch_log_group", `"skip_destroy": true`, `"skip_destroy": false`, false},
		{"aws_cloudwatch_log_group", `"skip_destroy": false`, `"skip_destroy": true`, true},
		{"aws_db_instance", `"replicate_source_db": "primary"`, "", false},
		{"aws_db_instance", `"replicate_source_db": "", "skip_final_snapshot": false`, "", true},
		{"google_project", `"deletion_policy": "ABANDON"`, "", false},
		{"google_sql_database", `"deletion_policy": "ABANDON"`, "", false},
		{"google_sql_database", `"deletion_policy": "DELETE"`, "", true},
		{"google_sql_database_instance", `"master_instance_name": "primary"`, "", false},
		{"google_sql_database_instance", `"master_instance_name": ""`, "", true},
		{"google_bigquery_table", `"view": [{"query": "SELECT 1"}]`, "", false},
		{"google_bigquery_table", `"materialized_view": [{"query": "SELECT 1"}]`, "", false},
		{"google_bigquery_table", `"external_data_configuration": [{"autodetect": true}]`, "", false},
		{"google_bigquery_table", `"view": []`, `"view": [{"query": "SELECT 1"}]`, true},
	} {
		actions := `"delete"`
		if test.after != "" {
			actions = `"delete", "create"`
		}
		plan := planOf(t, change(actions, test.typeName+".a", test.before, test.after))
		found := audit.Plan(read(t, plan), t.TempDir(), audit.Request{}).Findings
		if isLost := len(found) == 1 && found[0].Code == resources.CodeDataLoss; isLost != test.isLost || !isLost && len(found) > 0 {
			t.Errorf("%+v: got %q", test, found.Messages())
		}
	}
}

// BenchmarkMoved pairs instances, half of which differ only in the one that they refer to.
func BenchmarkMoved(b *testing.B) {
	for _, instances := range []int{5_000, 50_000} {
		for _, keyed := range []bool{false, true} {
			b.Run(fmt.Sprintf("%d/keyed=%t", instances, keyed), func(b *testing.B) {
				dir, wanted := b.TempDir(), 2
				if keyed {
					wanted = instances
				}
				renamedInstances(instances/2, keyed).WriteTo(b, dir)
				parsed, err := snapshot.ReadFile(dir + "/plan.json")
				acctest.Must(b, err)
				for b.Loop() {
					result, err := resources.Moved(parsed, dir)
					if err != nil || result.Kept != instances || result.Blocks != wanted {
						b.Fatalf("%d blocks keep %d objects: %v", result.Blocks, result.Kept, err)
					}
				}
			})
		}
	}
}

// renamedInstances renames two counted resources. With keyed, they also get for_each.
func renamedInstances(count int, keyed bool) acctest.Files {
	var changes []string
	for i := range count {
		key := fmt.Sprint(i)
		if keyed {
			key = fmt.Sprintf(`"k%d"`, i)
		}
		add := func(name, key, change string) {
			changes = append(changes, fmt.Sprintf(`{"address": %q, "mode": "managed", "type": "terraform_data", "name": %q,
				"index": %s, "change": %s}`, "terraform_data."+name+"["+key+"]", name, key, change))
		}
		add("a", fmt.Sprint(i), fmt.Sprintf(`{"actions": ["delete"], "before": {"id": "a%d", "input": "v%[1]d"}}`, i))
		add("b", fmt.Sprint(i), fmt.Sprintf(`{"actions": ["delete"], "before": {"id": "b%d", "input": "a%[1]d"}}`, i))
		add("c", key, fmt.Sprintf(`{"actions": ["create"], "after": {"input": "v%d"}, "after_unknown": {"id": true}}`, i))
		add("d", key, `{"actions": ["create"], "after": {}, "after_unknown": {"id": true, "input": true}}`)
	}
	repetition, index := fmt.Sprint("count = ", count), "count.index"
	if keyed {
		var keys []string
		for i := range count {
			keys = append(keys, fmt.Sprintf("k%d = 1", i))
		}
		repetition, index = "for_each = {"+strings.Join(keys, ",")+"}", "each.key"
	}
	return acctest.Files{
		"main.tf": fmt.Sprintf("resource \"terraform_data\" \"c\" {\n%s\n}\n"+
			"resource \"terraform_data\" \"d\" {\n%[1]s\ninput = terraform_data.c[%s].id\n}\n", repetition, index),
		"plan.json": `{"format_version": "1.2", "planned_values": {}, "resource_changes": [` + strings.Join(changes, ",") + `],
			"configuration": {"root_module": {"resources": [{"address": "terraform_data.c"}, {"address": "terraform_data.d",
			"expressions": {"input": {"references": ["terraform_data.c", "` + index + `"]}}}]}}}`,
	}
}
